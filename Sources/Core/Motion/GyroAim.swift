import Glibc

/// Turns the rotation that a phone has summed into mouse counts, however it is held.
struct GyroAim: Sendable {
    private static let smoothingHalfLife = 0.04
    /// Longer than this without any rotation is rest. Anything shorter is a frame between two samples.
    private static let longestRepeat = 0.12
    /// No session outlasts a longer silence, so the sensor's clock has jumped.
    private static let longestInterval = 2.0

    private var previous: (attitude: Attitude?, sum: SIMD3<Double>?, time: Double)?
    private var estimator = BiasEstimator()
    private var space = PlayerSpace()
    /// Slow motion that smoothing still holds back, in radians.
    private var withheld = SIMD2<Double>.zero

    /// Makes the next sample the first, but keeps the bias.
    mutating func restart() {
        previous = nil
        withheld = .zero
    }

    /// Counts, rightward and downward. Without `sum` the attitude stands in for the gyroscope.
    @inline(never)
    mutating func counts(attitude: Attitude?, sum: SIMD3<Double>?, at time: Double, _ tuning: Tuning)
        -> SIMD2<Double>
    {
        let last = previous ?? (nil, nil, time)
        let interval = min(max(time - last.time, 0), Self.longestInterval)
        let isRepeat = sum == last.sum && (sum != nil || attitude == last.attitude)
        guard !isRepeat || interval > Self.longestRepeat else { return .zero }
        previous = (attitude, sum, time)

        var turn: SIMD3<Double>
        if let sum, let earlier = last.sum {
            turn = sum - earlier
            guard !isRepeat else { return exchange(&withheld, with: .zero) * gain(at: 0, tuning) }
            estimator.observe(turn, over: interval, attitude: attitude)
            turn -= estimator.bias * interval
        } else if let attitude, let earlier = last.attitude {
            turn = attitude.rotation(since: earlier)
        } else {
            return .zero
        }
        let aim = space.split(turn, heldAt: attitude)
        let speed = aim.length / max(interval, 1e-3) / degree
        return smooth(aim, speed: speed, over: interval, below: tuning.gyroSmoothing)
            * gain(at: speed, tuning)
    }

    /// Counts a second, without the share that smoothing holds back.
    mutating func velocity(at rates: SIMD3<Double>, attitude: Attitude?, _ tuning: Tuning) -> SIMD2<Double> {
        let aim = space.split(rates - estimator.bias, heldAt: attitude)
        let speed = aim.length / degree
        return aim * directShare(at: speed, below: tuning.gyroSmoothing) * gain(at: speed, tuning)
    }

    /// Delays slow motion, but loses none of it.
    private mutating func smooth(
        _ aim: SIMD2<Double>, speed: Double, over interval: Double, below threshold: Double
    ) -> SIMD2<Double> {
        let direct = directShare(at: speed, below: threshold)
        withheld += aim
        let released = withheld * (direct + (1 - direct) * (1 - exp2(-interval / Self.smoothingHalfLife)))
        withheld -= released
        return released
    }

    private func directShare(at speed: Double, below threshold: Double) -> Double {
        speed >= threshold ? 1 : max(2 * speed / threshold - 1, 0)
    }

    /// Counts per radian.
    private func gain(at speed: Double, _ tuning: Tuning) -> Double {
        let span = max(tuning.gyroAccelerationTo - tuning.gyroAccelerationFrom, 1e-6)
        let progress = min(max((speed - tuning.gyroAccelerationFrom) / span, 0), 1)
        return tuning.gyroSensitivity * (1 + (tuning.gyroAcceleration - 1) * progress) * tuning.countsPerTurn
            / (2 * .pi)
    }
}
