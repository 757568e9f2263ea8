import Connections
import Testing

@Suite struct SlowNetworkTests {
    private let tap = ["+KEY_A", "-KEY_A"]

    @Test func aTapBehindAQueueIsNeverPlayed() {
        var play = Simulation.connected()
        play.set(9, isDown: true)
        play.weather.uplinkGap = 0.1
        play.run(for: 1)
        play.tap(8)
        play.run(for: 1.2)
        #expect(play.keys == ["+KEY_B", "-KEY_B"])
        play.run(for: 20)
        #expect(play.keys == ["+KEY_B", "-KEY_B"] && play.sessions.all.isEmpty)
    }

    @Test(arguments: 0..<10) func aSlowLinkThatLosesAndReordersLosesNoTap(seed: Int) {
        let weather = Simulation.Weather(loss: 0.1, duplicates: 0.1, jitter: 0.2, delay: 0.4)
        var play = Simulation.connected(seed: seed, weather)
        for _ in 0..<20 {
            play.tap(8)
            play.run(for: 0.3)
        }
        play.run(for: 2)
        #expect(play.keys == (0..<20).flatMap { _ in tap } && play.endings.isEmpty)
    }

    /// In the hour the clocks part by 1.8 s.
    @Test(arguments: [-0.0005, 0.0005]) func datesFollowTheHostsClock(drift: Double) throws {
        var play = Simulation.connected()
        for _ in 0..<3600 {
            play.run(for: 1)
            play.clientLead += drift
        }
        play.tap(8)
        play.run(for: 0.01)
        let date = try #require(play.lastFrame.date)
        #expect((0...0.02).contains(play.now - Double(date.milliseconds) / 1e3))
        play.run(for: 0.03)
        #expect(play.keys == tap && play.endings.isEmpty)
    }

    @Test(arguments: [1.0, 600]) func aClientWhoseClockStoodPlaysOn(sleep: Double) {
        var play = Simulation.connected()
        play.sleepClient(for: sleep)
        play.run(for: 0.5)
        play.tap(8)
        play.run(for: 0.1)
        #expect(play.keys == tap && play.endings.count == (sleep > 1.5 ? 1 : 0))
    }

    @Test func aHostThatTellsNoTimeGetsNoDates() {
        var play = Simulation.connected()
        play.restartHost()
        play.hostTellsTime = false
        play.run(for: 1)
        play.tap(8)
        play.run(for: 0.1)
        #expect(play.keys == tap && play.lastFrame.date == nil)
    }
}
