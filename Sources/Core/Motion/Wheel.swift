import Glibc

/// The steering angle, from gravity alone, so that the body may turn.
///
/// A phone that stands up is turned about its glass's axis, and one that lies flat is tilted like a tray. A wheel
/// that leans back and is turned far looks just like a tilted tray, so the grip is remembered from the straight.
struct Wheel: Sendable {
    /// Between these leans, a tray becomes a wheel.
    private static var trayBelow: Double { 10 * degree }
    private static var wheelAbove: Double { 25 * degree }

    /// How far the glass is from level when the wheel is straight.
    private var grip = 0.0
    private var turn = 0.0

    /// Radians to the right, and how far the glass is raised from lying face up.
    mutating func follow(_ up: SIMD3<Double>) -> (steering: Double, lean: Double) {
        let tilt = hypot(up.x, up.y)
        // The two bounds meet whenever the wheel is straight.
        grip = min(max(grip, atan2(up.y, hypot(up.x, up.z))), atan2(tilt, abs(up.z)))
        let share = min(max((grip - Self.trayBelow) / (Self.wheelAbove - Self.trayBelow), 0), 1)

        // Past half a turn it stays on the side that it came from.
        let seen = atan2(-up.x, up.y)
        turn = share > 0 && abs(turn) > .pi / 2 && abs(seen) > .pi / 2 ? turn + wrap(seen - turn) : seen
        let (slope, pitch) = (atan2(-up.x, hypot(up.y, up.z)), atan2(up.y, up.z))
        return (slope + share * (turn - slope), pitch + share * wrap(atan2(tilt, up.z) - pitch))
    }
}
