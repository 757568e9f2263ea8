import Motion
import Sessions
import Testing

@Suite struct GyroBindingTests {
    private static let modes = [MotionMode.aim, .gyro, .pointer]

    private func travel(
        _ profile: Profile, _ mode: MotionMode, sensitivity: Double? = nil, sensors: Hand.Sensors = .all
    )
        -> SIMD2<Double>
    {
        var hand = Hand(profile, mode: mode, sensitivity: sensitivity, sensors: sensors)
        hand.turn(right: 6, in: 0.2)
        hand.turn(up: 4, in: 0.2)
        hand.stay(for: 0.4)
        return hand.cursor
    }

    @Test(arguments: modes) func eachAxisIsInvertedOrScaled(mode: MotionMode) {
        let plain = travel(tuned(), mode)
        #expect(plain.x > 200 && plain.y < -130)
        #expect(isNear(travel(tuned { $0.invertX = true }, mode), plain * [-1, 1]))
        #expect(
            isNear(travel(tuned { ($0.invertY, $0.verticalScale) = (true, 0.5) }, mode), plain * [1, -0.5]))
        #expect(isNear(travel(tuned { $0.verticalScale = 0 }, mode), plain * [1, 0]))
    }

    @Test(arguments: modes) func predictionIsInvertedToo(mode: MotionMode) {
        var hand = Hand(tuned { $0.invertX = true }, mode: mode)
        hand.turn(right: 6, in: 0.2)
        let before = hand.cursor.x
        hand.wait(0.02)
        #expect(hand.cursor.x < before - 10)
    }

    @Test(arguments: modes) func sensitivityHasAnEffect(mode: MotionMode) {
        let (low, high) = (travel(tuned(), mode, sensitivity: 0), travel(tuned(), mode, sensitivity: 1))
        #expect(abs(high.x / low.x - (mode == .gyro ? 4 : 7)) < 0.1)
    }

    @Test(arguments: modes, [Hand.Sensors.orientation, .gyroscopeAndAccelerometer, .gyroscope])
    func aimNeedsOnlyAnAttitudeOrAGyroscope(mode: MotionMode, sensors: Hand.Sensors) {
        #expect(isNear(travel(tuned(), mode, sensors: sensors), travel(tuned(), mode), within: 2))
    }

    @Test(arguments: [Hand.Sensors.all, .orientation, .gyroscope])
    func theRateIsAStickThatSkipsTheGamesDeadZone(sensors: Hand.Sensors) {
        var hand = Hand(tuned("clutch") { $0.gyroStick = .right }, mode: .off, sensors: sensors)
        for (speed, wanted) in [(1.0, 0.0), (6, 0.24), (60, 0.6), (-300, -1), (0, 0)] {
            hand.turn(right: speed * 0.2, in: 0.2)
            #expect(isNear(hand.sticks.highHalf, [wanted, 0], within: 0.005), "at \(speed)°/s")
        }
        hand.turn(up: 12, in: 0.2)
        #expect(isNear(hand.sticks.highHalf, [0, -0.6], within: 0.005))
        hand.set(0, down: true)
        hand.turn(up: 12, in: 0.2)
        #expect(hand.sticks == .zero)
    }

    @Test func theStickLetsGoSoonAfterFramesStop() {
        var hand = Hand(tuned { $0.gyroStick = .right }, mode: .off, sensitivity: 1)
        hand.turn(right: 6, in: 0.2)
        hand.wait(0.1)
        #expect(abs(hand.sticks.z - 0.6) < 0.005)
        hand.wait(0.1)
        #expect(hand.sticks == .zero && hand.table.sessions.output.deadline == .infinity)
    }
}
