import Glibc

/// Works out an attitude for a phone that reports none, from its gyroscope, its accelerometer or both.
package struct AttitudeEstimate: Sendable {
    /// Seconds over which gravity corrects the gyroscope, and over which it is smoothed where there is none.
    private static var correction: Double { 1 }
    private static var smoothing: Double { 0.06 }
    /// Without gravity to correct it, a slower turn is taken for bias.
    private static var slowestTurn: Double { 1 * degree }

    private var last: (attitude: Attitude, sum: SIMD3<Double>?, time: Double)?
    package private(set) var knowsGravity = false

    package init() {}

    /// With a gyroscope alone, it starts at `assumedPitch`.
    @inline(never)
    package mutating func follow(
        sum: SIMD3<Double>?, acceleration: SIMD3<Double>?, at time: Double, assumedPitch: Double
    ) -> Attitude? {
        // A phone that is swung says little of gravity.
        let up = acceleration.flatMap { abs($0.length - 1) < 0.5 ? $0 / $0.length : nil }
        guard sum != nil || acceleration != nil else { return nil }
        var attitude = last?.attitude ?? Attitude(roll: 0, pitch: assumedPitch, yaw: 0)
        let interval = max(time - (last?.time ?? time), 0)

        if let sum, let earlier = last?.sum,
            knowsGravity || (sum - earlier).length > Self.slowestTurn * interval
        {
            attitude = attitude.turned(by: sum - earlier)
        }
        if let up, knowsGravity {
            let axis = up.cross(attitude.up)
            let share = 1 - exp(-interval / (sum == nil ? Self.smoothing : Self.correction))
            let angle = atan2(axis.length, up.dot(attitude.up))
            attitude = attitude.turned(by: axis * (share * angle / max(axis.length, 1e-9)))
        } else if let up {
            (attitude.roll, attitude.pitch) = (atan2(-up.x, up.z), atan2(up.y, hypot(up.x, up.z)))
            knowsGravity = true
        }
        last = (attitude, sum, time)
        return attitude
    }
}
