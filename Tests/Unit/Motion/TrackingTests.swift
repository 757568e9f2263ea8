import AimQuality
import Motion
import Testing

@Suite struct TrackingTests {
    @Test(arguments: [MotionMode.aim, .gyro, .pointer], [false, true])
    func predictionFollowsAHandBetterThanHolding(mode: MotionMode, isLossy: Bool) {
        var tracking = Tracking(MotionSettings(mode: mode))
        if isLossy { (tracking.jitter, tracking.loss) = (0.01, 0.05) }
        let (error, judder) = tracking.compare(for: 5, along: Tracking.hand(seed: 2))
        #expect(error < 0.3 && judder < 0.3)
    }

    @Test(arguments: [MotionMode.aim, .gyro, .pointer]) func aStopOvershootsByOneSampleAtMost(
        mode: MotionMode
    ) {
        let tracking = Tracking(MotionSettings(mode: mode))
        #expect((0.5...100.0 / 60).contains(tracking.overshoot(at: 100, braking: 0)))
        #expect(tracking.overshoot(at: 100, braking: 0.05) < 0.15)
    }

    /// These phones turn all the way around, where a pointer only jumps from edge to edge.
    @Test(RealRecordings.arePresent, arguments: RealRecordings.names, [MotionMode.aim, .gyro])
    func predictionFollowsARealRecordingBetterThanHolding(name: String, mode: MotionMode) throws {
        let rows = try RealRecordings.rows(of: name)
        let interval = (rows[3000][1] - rows[0][1]) / 3000
        func path(_ time: Double) -> (attitude: Attitude, rates: SIMD3<Double>) {
            let (index, share) = (Int(time / interval), (time / interval).truncatingRemainder(dividingBy: 1))
            let (from, to) = (rows[index], rows[index + 1])
            let turns = [from, to].map { Attitude(roll: $0[2], pitch: $0[3], yaw: $0[4]).quaternion }
            let nearer = (turns[0] * turns[1]).sum() < 0 ? -turns[1] : turns[1]
            let rates = (SIMD3(from[12...14]), SIMD3(to[12...14]))
            return (
                Attitude(quaternion: turns[0] + (nearer - turns[0]) * Float(share)),
                rates.0 + (rates.1 - rates.0) * share
            )
        }
        var tracking = Tracking(MotionSettings(mode: mode))
        let clean = tracking.compare(for: 20, along: path)
        (tracking.jitter, tracking.loss) = (0.01, 0.05)
        let lossy = tracking.compare(for: 20, along: path)
        print("\(name), \(mode): \(clean), and with jitter and loss \(lossy)")
        #expect(clean.error < 0.4 && lossy.error < 0.6 && max(clean.judder, lossy.judder) < 0.7)
    }
}
