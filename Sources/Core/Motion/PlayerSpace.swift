/// Splits a turn into its rightward and downward parts, however the phone is held.
///
/// This is player space, as Jibb Smart describes it: gravity decides which way a turn goes, and the phone's own
/// axes how far.
struct PlayerSpace: Sendable {
    /// A turn about an axis up to 45° off the vertical counts in full.
    private static let yawTolerance = 2.0.squareRoot()

    /// The level axis that pitch was last measured about.
    private var right = SIMD3<Double>(1, 0, 0)

    /// Without an attitude, the phone is taken to lie face up.
    mutating func split(_ turn: SIMD3<Double>, heldAt attitude: Attitude?) -> SIMD2<Double> {
        let up = attitude?.up ?? SIMD3(0, 0, 1)
        // Held on its edge the picture has no level width, so the last one stands in, or else the depth.
        if abs(up.x) < 0.95 {
            right = SIMD3(1, 0, 0)
        } else if abs(right.dot(up)) > 0.9 {
            right = SIMD3(0, 0, up.x > 0 ? -1 : 1)
        }
        right -= up * right.dot(up)
        right /= right.length

        let pitch = turn.dot(right)
        let aboutVertical = turn.dot(up)
        let yaw = min(abs(aboutVertical) * Self.yawTolerance, (turn - right * pitch).length)
        return SIMD2(aboutVertical > 0 ? -yaw : yaw, -pitch)
    }
}
