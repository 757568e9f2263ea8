/// The classic client's filter: each angle goes halfway to its new value, unless that lies across the seam
/// at ±π.
package struct ClassicSmoother: Sendable {
    private var smoothed: Attitude?

    package init() {}

    package mutating func smooth(_ sample: Attitude) -> Attitude {
        func blend(_ new: Double, _ old: Double) -> Double {
            abs(new - old) > .pi ? new : 0.5 * new + 0.5 * old
        }
        let old = smoothed ?? sample
        let new = Attitude(
            roll: blend(sample.roll, old.roll), pitch: blend(sample.pitch, old.pitch),
            yaw: blend(sample.yaw, old.yaw))
        smoothed = new
        return new
    }
}
