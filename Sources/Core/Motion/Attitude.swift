/// How a phone is held, in radians. All are 0 face up and pointing at the screen.
package struct Attitude: Codable, Equatable, Sendable {
    /// Grows tilting right.
    package var roll: Double
    /// Grows nose up.
    package var pitch: Double
    /// Grows turning left.
    package var yaw: Double

    package init(roll: Double, pitch: Double, yaw: Double) {
        self.roll = roll
        self.pitch = pitch
        self.yaw = yaw
    }
}

/// The same direction, within (−π, π].
package func wrap(_ angle: Double) -> Double {
    if angle > -.pi, angle <= .pi { return angle }
    return angle - 2 * .pi * ((angle - .pi) / (2 * .pi)).rounded(.up)
}

/// By how much the value lies outside ±`threshold`.
func beyond(_ value: Double, _ threshold: Double) -> Double { value - min(max(value, -threshold), threshold) }
