import Motion
import Seeded
import Testing

@testable import Sessions

@Suite struct TapTests {
    @Test(arguments: 0..<40) func anEmulatorAt30HzSeesEveryTapOnce(seed: Int) {
        var (room, random, taps) = (Room(), Seeded(seed), 0)
        room.subscribe()
        var isDown = false
        for _ in 0..<10 {
            let edges = (0...random.below(2)).map { ($0 % 2 == 0) != isDown }
            (isDown, taps) = (edges.last!, taps + edges.count { $0 })
            room.press(edges)
            room.wait(random.chance(0.5) ? 0 : random.number(0...0.15))
        }
        room.wait(1)
        #expect(room.presses(pollingEvery: 1 / 30, from: 100 + random.number(0...0.03)) == taps)
        #expect(room.packets.last?.cross == (isDown ? 255 : 0))
    }

    @Test func anOrdinaryPressAndReleaseAreNotDelayed() {
        var room = Room()
        room.subscribe()
        for isDown in [true, false, true, false] {
            room.press([isDown])
            #expect(room.packets.last?.cross == (isDown ? 255 : 0))
            room.wait(0.05)
        }
    }

    @Test func aSecondFingerOnAButtonIsNoSecondPress() {
        var room = Room()
        room.subscribe()
        for isDown in [true, true, false, false] {
            room.press([isDown])
            room.wait(0.2)
        }
        #expect(room.presses(pollingEvery: 0.01, from: 100) == 1)
    }

    @Test func aFlickOfATriggerLastsToo() {
        var room = Room()
        room.subscribe()
        for travel: Int32 in [90, 0] { room.play { $0.gamepad.touch[Gamepad.trigger(.right)] = travel } }
        room.wait(0.035)
        #expect(room.packets.last?.rightTrigger == 90)
        room.wait(0.01)
        #expect(room.packets.last?.rightTrigger == 0)
    }

    @Test func aBurstIsCutShort() {
        var room = Room()
        room.subscribe()
        room.press((0..<200).map { $0 % 2 == 0 })
        room.wait(4)
        #expect(room.presses(pollingEvery: 0.01, from: 100) == 16)
    }

    @Test func tapsFromBeforeASubscriptionAreNotPlayed() {
        var room = Room()
        room.press([true, false, true, false])
        room.subscribe()
        room.wait(1)
        #expect(!room.packets.isEmpty && room.packets.allSatisfy { $0.cross == 0 })
    }
}

@Suite struct SubscriptionTests {
    @Test func thereIsADeadlineOnlyForFiveSecondsWithoutAnAnswer() throws {
        var room = Room()
        room.press([true, false])
        #expect(room.deadline == .infinity)
        room.subscribe()
        room.wait(3)
        room.subscribe()
        room.wait(60)
        #expect(abs(try #require(room.packets.last).time - 108.05) < 0.11)
        #expect(room.deadline == .infinity)
    }

    @Test(arguments: [false, true]) func silenceOnTheHostsSideEndsNoSubscription(withPlayer: Bool) {
        var room = Room(withPlayer: withPlayer)
        for _ in 0..<2 { room.subscribe() }
        room.pause(600)
        room.press([true])
        #expect(room.packets.last?.cross == 255)
    }

    @Test func thoseWhoWaitForAnEmptySlotGiveWayToNewcomers() {
        var room = Room(withPlayer: false)
        for port: UInt16 in 1...32 { room.subscribe(port: port) }
        room.wait(5.1)
        room.subscribe(port: 40)
        room.press([true])
        #expect(room.packets.count == 32 && room.packets.last?.port == 40)
    }

    @Test func aRenewalIsNotAnswered() {
        var room = Room()
        for _ in 0..<3 { room.subscribe() }
        #expect(room.packets.count == 1)
    }

    @Test func newcomersWaitUntilThereIsRoom() {
        var room = Room()
        for port: UInt16 in 1...40 { room.subscribe(port: port) }
        #expect(Set(room.packets.map(\.port)) == Set(1...32))
        room.wait(5.1)
        room.subscribe(port: 40)
        #expect(room.packets.last?.port == 40)
    }

    @Test func aCountRisesByOneAndNeverFallsAfterALapse() {
        var room = Room()
        for port: UInt16 in [1, 2] { room.subscribe(port: port) }
        room.wait(6)
        let counts = room.packets.filter { $0.port == 1 }.map(\.counter)
        #expect(counts.count > 40 && counts == Array(1...UInt32(counts.count)))
        room.subscribe()
        #expect(room.packets.last!.counter > counts.last!)
    }

    @Test func noPayloadTrapsOrEarnsMoreThanAPacketASlot() {
        var (random, answered) = (Seeded(1), 0)
        for _ in 0..<3000 {
            var room = Room()
            let payload = random.bytes(random.below(12)).map { random.chance(0.9) ? $0 % 6 / 2 : $0 }
            room.send(Room.request(kind: UInt8(1 + random.below(3)), payload))
            #expect(room.packets.count <= 4)
            answered += room.packets.count
        }
        #expect(answered > 100)
    }
}

@Suite struct SensorTests {
    private func expect(_ room: Room, toTurnAt rates: SIMD3<Double>, line: SourceLocation = #_sourceLocation)
    {
        let seen = room.packets.last!.rates
        #expect((seen - rates).length < 0.01, "\(seen)", sourceLocation: line)
    }

    @Test(arguments: [30.0, 60, 250]) func ratesComeFromAttitudeAtAnyPace(hertz: Double) {
        for (axis, rates) in [SIMD3(0.0, 0, 50), SIMD3(50, 0, 0), SIMD3(0, -50, 0)].enumerated() {
            var room = Room()
            room.subscribe()
            for step in 0..<Int(hertz) {
                var angles = SIMD3<Double>(0, 0, 170)
                angles[axis] += 50 * Double(step) / hertz
                room.turn(roll: angles[0], pitch: angles[1], yaw: angles[2], time: Double(step) / hertz)
                if step > 3 { expect(room, toTurnAt: rates) }
                room.wait(1 / hertz)
            }
        }
    }

    @Test func ratesAreAboutThePhonesOwnAxes() {
        var room = Room()
        room.subscribe()
        // With its right side down, a turn to the right raises the nose as the phone knows it.
        room.turn(roll: 90, time: 1)
        room.turn(roll: 90, yaw: -1, time: 1.02)
        expect(room, toTurnAt: SIMD3(50, 0, 0))
    }

    @Test func bunchedSamplesAndJumpsAreNoSwings() {
        var room = Room()
        room.subscribe()
        for (pitch, time) in [(0, 1), (1, 1.02), (1.5, 1.021)] { room.turn(pitch: pitch, time: time) }
        expect(room, toTurnAt: SIMD3(50, 0, 0))
        room.turn(yaw: 90, time: 1.04)
        expect(room, toTurnAt: .zero)
    }

    @Test func turningStopsWhenSamplesDo() {
        var room = Room()
        room.subscribe()
        room.turn(time: 1)
        for _ in 0..<2 {
            room.turn(pitch: 1, time: 1.02)
            expect(room, toTurnAt: SIMD3(50, 0, 0))
            room.wait(0.07)
        }
        expect(room, toTurnAt: .zero)
        #expect(room.packets.last!.timestamp > 1_020_000)
    }

    @Test func aPhoneThatReturnsAfterAMinuteMakesNoLongStep() {
        var room = Room()
        room.subscribe()
        room.turn(time: 50)
        room.play { $0.reading = nil }
        for time in [110, 110.02] { room.turn(time: time) }
        #expect(room.packets.suffix(4).map(\.timestamp) == [50_000_000, 50_000_001, 50_120_001, 50_140_001])
    }

    @Test func timeKeepsItsPaceWhenASensorsClockStartsOver() {
        var room = Room()
        room.subscribe()
        for time in [50, 50.02, 1, 1.02, Double(UInt64.max) / 1e6] { room.turn(time: time) }
        let stamps = room.packets.suffix(5).map(\.timestamp)
        #expect(stamps.prefix(4) == [50_000_000, 50_020_000, 50_020_001, 50_040_001])
        #expect(stamps[4] > stamps[3])
    }
}
