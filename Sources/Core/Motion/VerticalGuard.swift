/// Follows a phone past the vertical, where its yaw and roll both flip by π.
struct VerticalGuard: Sendable {
    private static let steepPitch = 80 * degree

    private var last: Attitude?
    /// False while the change in yaw since the last sample means nothing.
    private(set) var trustsYaw = true
    /// A phone that came out on the far side reads as rolled by π, which must not spin the view.
    private var isUpsideDown = false

    var trustsRoll: Bool { trustsYaw && !isUpsideDown }

    @inline(never)
    mutating func follow(_ attitude: Attitude) {
        let before = last ?? attitude
        last = attitude
        let isSteep = max(abs(attitude.pitch), abs(before.pitch)) > Self.steepPitch
        // A quick swing or a lost frame can cross the whole steep zone between two samples.
        let hasFlipped =
            min(abs(wrap(attitude.yaw - before.yaw)), abs(wrap(attitude.roll - before.roll))) > .pi / 2
        trustsYaw = !isSteep && !hasFlipped
        isUpsideDown = abs(attitude.roll) > .pi / 2 && (isUpsideDown || !trustsYaw)
    }
}
