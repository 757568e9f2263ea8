import Connections
import Motion
import Sessions
import Testing
import Wire

private let badWiFi = Simulation.Weather(loss: 0.3, duplicates: 0.1, jitter: 0.04)

@Suite struct FrameSenderTests {
    /// In odd runs the first attitude comes only once the session is open.
    @Test(arguments: 0..<4) func everyEdgeAndAllTravelArriveThroughLoss(batch: Int) throws {
        for seed in batch * 500..<(batch + 1) * 500 {
            var play = Simulation(seed: seed, badWiFi)
            if seed.isMultiple(of: 2) {
                play.turn(to: 0)
                play.turn(to: 3)
            }
            play.run(for: 10, until: \.sender.hasSession)
            if !seed.isMultiple(of: 2) { play.turn(to: 0) }

            var (aim, held, expected) = (3, Set<Int>(), [String]())
            for _ in 0..<6 {
                aim += play.chance.below(20)
                play.turn(to: aim)
                let control = play.chance.below(3)
                let isDown = held.remove(control) == nil && held.insert(control).inserted
                play.set(control, isDown: isDown)
                expected.append(Simulation.key(control, isDown: isDown))
                if play.chance.chance(0.5) { play.run(for: play.chance.number(0...0.04)) }
            }
            aim += 5
            play.turn(to: aim)
            play.leave()
            play.run(for: 2)

            expected += held.sorted().map { Simulation.key($0, isDown: false) }
            try #require(play.keys == expected, "seed \(seed)")
            try #require(play.travel == aim && play.steps.allSatisfy { $0 > 0 }, "seed \(seed)")
        }
    }

    @Test func aStreamOfReadingsAsksForEveryFourthAnswerAndStillSettles() {
        var play = Simulation.connected()
        let asked = (1...60).count { step in
            play.turn(to: step)
            defer { play.run(for: 1.0 / 59) }
            return !play.lastFrame.needsNoAnswer
        }
        #expect((14...21).contains(asked))
        play.run(for: 0.03)
        #expect(play.sender.isSettled && play.travel == 60)
    }

    @Test(arguments: 0..<3) func moreEdgesThanAFrameHoldsKeepTheirOrder(seed: Int) {
        var play = Simulation.connected(seed: seed, badWiFi)
        var (held, expected) = (Set<Int>(), [String]())
        for _ in 0..<700 {
            let control = play.chance.below(16)
            let isDown = held.remove(control) == nil && held.insert(control).inserted
            play.set(control, isDown: isDown)
            expected.append(Simulation.key(control, isDown: isDown))
        }
        play.run(for: 10, until: \.sender.isSettled)
        play.run(for: 0.25)
        #expect(play.keys == expected)
    }

    @Test func aTapBeforeTheSessionIsNeverSentButAFingerStillDownIs() {
        var play = Simulation()
        play.tap(8)
        play.set(9, isDown: true)
        play.run(for: 1)
        #expect(play.keys == ["+KEY_B"])
    }

    @Test func anOutageShorterThanTheTimeoutLosesNothing() {
        var play = Simulation.connected()
        play.weather.loss = 1
        play.tap(8)
        play.turn(to: 40)
        play.run(for: 1.3)
        play.weather.loss = 0
        play.run(for: 1)
        #expect(play.keys == ["+KEY_A", "-KEY_A"] && play.travel == 40 && play.endings.isEmpty)
    }

    @Test(arguments: [false, true]) func aNewSessionReplaysNothingAndKeepsTheView(hostRestarts: Bool) throws {
        for seed in 0..<100 {
            var play = Simulation.connected(seed: seed, badWiFi)
            play.run(for: 0.1)
            play.weather.loss = 1
            play.tap(8)
            play.turn(to: 900)
            play.run(for: hostRestarts ? 0.3 : 1.6)
            if hostRestarts { play.restartHost() }
            play.weather = badWiFi
            play.run(for: 10, until: \.sender.isSettled)
            play.tap(9)
            play.turn(to: 907)
            play.leave()
            try #require(play.keys == ["+KEY_B", "-KEY_B"] && play.travel == 7, "seed \(seed)")
        }
    }

    @Test func silenceReleasesEverythingWithinTwoSeconds() {
        var play = Simulation.connected()
        play.set(0, isDown: true)
        play.run(for: 5)
        #expect(play.keys == ["+BTN_LEFT"])
        play.weather.loss = 1
        play.run(for: 2)
        #expect(play.keys == ["+BTN_LEFT", "-BTN_LEFT"] && !play.sender.hasSession)
    }

    @Test func aGoodbyeToADeadHostEndsWithinTwoSeconds() {
        var play = Simulation.connected()
        play.weather.loss = 1
        play.tap(0)
        let start = play.now
        play.leave()
        #expect(play.sender.hasLeft && (1...2).contains(play.now - start))
        #expect(play.sender.deadline == .infinity)
    }

    @Test func ratesAreSummedThroughLostFramesAndKeptWithinWhatTheHostTakes() {
        var play = Simulation.connected()
        let level = Attitude(roll: 0, pitch: 0, yaw: 0)
        for step in 1...32 {
            play.sender.move(
                SensorReading(
                    level, at: 100 + Double(step) / 16, rates: [1, -2, 1e9], acceleration: [0, -1e9, 1]))
        }
        play.run(for: 1)
        #expect(play.lastFrame.gyro == Frame.Gyro(rates: [1, -2, 1000], sum: [2, -4, 2000]))
        #expect(play.lastFrame.acceleration == [0, -1000, 1])
        #expect(play.lastFrame.roundTrip == 20 || play.lastFrame.roundTrip == 19)
    }

    @Test func theFirstRotationSumIsRepeatedWithTheFirstAttitude() {
        var play = Simulation(Simulation.Weather(loss: 1))
        for time in [1, 1.0625] {
            play.sender.move(SensorReading(Attitude(roll: 0, pitch: 0, yaw: 0), at: time, rates: [0, 0, 16]))
            play.run(for: 0.1)
        }
        play.weather.loss = 0
        play.run(for: 1, until: \.sender.hasSession)
        #expect(play.lastFrame.gyro?.sum == .zero)
        play.run(for: 1)
        #expect(play.lastFrame.gyro?.sum == [0, 0, 1])
    }

    @Test func recentringMovesNothing() {
        var play = Simulation.connected()
        play.sender.recentre()
        play.turn(to: 500)
        play.turn(to: 504)
        play.run(for: 1)
        #expect(play.travel == 4)
    }
}
