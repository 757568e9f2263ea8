import Motion
import Seeded
import Testing

@Suite struct CentreTests {
    @Test func recentringMovesNothingInAimMode() {
        var player = Player()
        player.hold()
        player.injector.recentre()
        #expect(player.hold(pitch: 0.5, yaw: 1) == nil)
        #expect(player.hold(pitch: 0.51, yaw: 0.99) == .by(dx: 20, dy: -20))
    }

    @Test func recentringPutsThePointerInTheMiddle() {
        var player = Player(.pointer)
        player.hold()
        player.injector.recentre()
        #expect(player.hold(pitch: 0.5, yaw: 1) == .to(x: 32768, y: 32768))
        #expect(player.hold(pitch: 0.55, yaw: 0.9) == .to(x: 39594, y: 26699))
    }

    @Test func reanchoringLeavesThePointerWhereItIs() {
        var player = Player(.pointer)
        player.hold()
        let before = player.hold(pitch: 0.05, yaw: -0.1)
        player.injector.reanchor()
        #expect(player.hold(pitch: -0.4, yaw: 1.5) == nil)
        #expect(player.hold(pitch: -0.4, yaw: 1.5) == before)
    }

    /// A phone whose nose rises through the vertical, in small steps or in one.
    @Test(arguments: [1.0, 7, 40]) func passingTheVerticalMovesNothingSideways(step: Double) {
        var player = Player(guarded: true)
        var sideways = 0
        for degrees in stride(from: 30.0, through: 150, by: step).map({ $0 }) + [110, 70, 30] {
            let seen = Attitude(
                quaternion: Attitude(roll: 0, pitch: degrees * .pi / 180, yaw: 0.3).quaternion)
            sideways += abs(player.hold(roll: seen.roll, pitch: seen.pitch, yaw: seen.yaw).counts.x)
        }
        #expect(sideways == 0)
        #expect(player.hold(roll: 0.16, pitch: .pi / 6, yaw: 0.2) == .by(dx: 210, dy: 0))
    }

    @Test func nearTheVerticalOnlyPitchMoves() {
        var player = Player(guarded: true)
        player.hold(pitch: 1.45)
        #expect(player.hold(roll: 0.5, pitch: 1.46, yaw: 1) == .by(dx: 0, dy: -20))
    }

    @Test func aQuarterTurnLeftIsAboutZ() {
        let half = Float(0.5).squareRoot()
        #expect(abs(Attitude(quaternion: [half, 0, 0, half]).yaw - .pi / 2) < 1e-6)
        #expect(abs(Attitude(quaternion: [half, 0, half, 0]).roll - .pi / 2) < 1e-6)
        #expect(abs(Attitude(quaternion: [half, half, 0, 0]).pitch - .pi / 2) < 1e-6)
    }

    @Test(arguments: 0..<100) func quaternionsRoundTrip(seed: Int) {
        var random = Seeded(seed)
        let sent = Attitude(
            roll: random.number(-3.1...3.1), pitch: random.number(-1.5...1.5), yaw: random.number(-3.1...3.1))
        let seen = Attitude(quaternion: sent.quaternion * 1.05)
        #expect(
            max(abs(seen.roll - sent.roll), abs(seen.pitch - sent.pitch), abs(seen.yaw - sent.yaw)) < 1e-5)
    }
}
