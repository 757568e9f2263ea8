/// Finds a shake: three hard strokes, back and forth. A knock or a step has only one or two.
package struct Shake: Sendable {
    private static var strokesNeeded: Int { 3 }
    /// After a longer lull the shake is over.
    private static var longestLull: Double { 0.25 }
    /// What lasts this many seconds is gravity.
    private static var settling: Double { 0.3 }

    private var last: (gravity: SIMD3<Double>, time: Double)?
    private var stroke = (force: SIMD3<Double>.zero, count: 0, time: -Double.infinity)

    package init() {}

    /// Takes the acceleration with gravity, in g. True once for each shake, however long it goes on.
    @inline(never)
    package mutating func follow(_ acceleration: SIMD3<Double>, at time: Double, _ tuning: Tuning) -> Bool {
        let before = last ?? (acceleration, time)
        let force = acceleration - before.gravity
        last = (before.gravity + force * min(abs(time - before.time) / Self.settling, 1), time)
        guard force.length > tuning.shakeStrength else { return false }

        if abs(time - stroke.time) > Self.longestLull { stroke = (force, 1, time) }
        stroke.time = time
        guard force.dot(stroke.force) < -0.5 * force.length * stroke.force.length else { return false }
        (stroke.force, stroke.count) = (force, stroke.count + 1)
        return stroke.count == Self.strokesNeeded
    }
}
