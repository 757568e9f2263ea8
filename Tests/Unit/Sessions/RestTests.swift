import Motion
import Profiles
import Sessions
import Testing

@Suite struct RestTests {
    @Test(arguments: Profile.builtIn.map(\.name), MotionMode.allCases)
    func aRestingPhoneMovesNothing(name: String, mode: MotionMode) throws {
        let profile = try #require(Profile.builtIn.first { $0.name == name })
        for roll in [8.0, 177] {
            var hand = Hand(profile, mode: mode, at: pose(pitch: 20))
            hand.move(for: 0.4) { pose(roll: roll * $0, pitch: 20 - 20 * $0) }
            // The gyroscope is off by a little, and the attitude creeps with it.
            hand.bias = 0.3
            hand.turn(right: 1, in: 4)
            #expect(hand.watch { $0.turn(right: 0.5, in: 2) } == [])
            #expect(hand.sticks == .zero && hand.table.sessions.output.deadline == .infinity)
        }
    }

    @Test(arguments: MotionMode.allCases, Hand.Sensors.allCases)
    func aPhoneAskewOrFaceDownMovesNothingFromTheStart(mode: MotionMode, sensors: Hand.Sensors) {
        for roll in [8.0, 40, 180] {
            var hand = Hand(.classic, mode: mode, sensors: sensors, at: pose(roll: roll))
            #expect(hand.watch { $0.stay(for: 1) } == [])
        }
    }

    @Test(arguments: [MotionMode.aim, .pointer, .gyro]) func slowAimFromRestIsNotLost(mode: MotionMode) {
        var hand = Hand(.classic, mode: mode)
        hand.stay(for: 2)
        hand.turn(right: 2, in: 2)
        hand.stay(for: 0.4)
        #expect(isNear(hand.cursor, [mode == .gyro ? 80 : 70, 0], within: 2))
    }

    @Test(arguments: [Transport.websocket, .dtls])
    func whereRollTurnsItGoesFromTheCentreAndNotFaceDown(transport: Transport) {
        let turning = tuned { $0.rollTurns = transport != .dtls }
        var hand = Hand(turning, sensors: .orientation, over: transport, at: pose(roll: 8))
        let before = hand.cursor
        hand.stay(for: 1)
        #expect(isNear(hand.cursor - before, [398, 0]))
        hand.recentre()
        #expect(hand.watch { $0.stay(for: 1) } == [])
        #expect(hand.watch { $0.move(for: 1) { _ in pose(roll: 180) } } == [])
    }

    @Test func aFlatWheelKeepsSteeringWhileAFingerIsDown() {
        var hand = Hand(tuned("BTN_A") { $0.tiltStick = .left }, mode: .off, at: pose(roll: 8))
        hand.set(0, down: true)
        hand.stay(for: 4)
        #expect(hand.sticks.x > 0.15)
    }
}
