import Basics
import Motion

/// Spaces out one player's edges, so that a game which polls sees each press and each gap between two.
///
/// Edges leave in the order in which they came. Only making one allocates.
package struct Pacer: Sendable {
    /// How long a press or a gap lasts at least.
    package static var shortestState: Seconds { 0.03 }
    /// The same where emulators listen, whose games often run at 30 Hz.
    package static var shortestStateForEmulators: Seconds { 0.04 }
    /// No edge waits longer.
    package static var longestWait: Seconds { 0.25 }
    private static var capacity: Int { 256 }

    enum Edge: Sendable {
        case key(KeyCode, isDown: Bool, mode: MotionMode)
        /// How far a finger pulls it.
        case trigger(Side, level: Int32)
        case scroll(dx: Int32, dy: Int32)
        case fineScroll(steps: SIMD2<Int32>, notches: SIMD2<Int32>)
    }

    /// A key or a trigger.
    private struct State {
        /// How many controls hold the key, or the trigger's level, once all that waits has left.
        var wanted: Int32 = 0
        /// The trigger's level as it last left.
        var shown: Int32 = 0
        var lastsUntil = -Seconds.infinity
    }

    private let hold: Seconds
    private var states = [State](repeating: State(), count: KeyCode.count + Side.allCases.count)
    /// A ring.
    private var waiting = [(edge: Edge, arrival: Seconds)](
        repeating: (.scroll(dx: 0, dy: 0), 0), count: capacity)
    private var first = 0
    private var count = 0

    init(holdingFor hold: Seconds) { self.hold = hold }

    /// When `next` has an edge.
    var deadline: Seconds {
        guard count > 0 else { return .infinity }
        guard count < Self.capacity else { return -.infinity }
        let (edge, arrival) = waiting[first]
        let earliest: Seconds =
            switch edge {
            case .key(let key, _, _): states[Int(key.raw)].lastsUntil
            case .trigger(let side, let level): earliestChange(of: states[Self.index(side)], to: level)
            case .scroll, .fineScroll: -.infinity
            }
        return min(earliest, arrival + Self.longestWait)
    }

    /// False if the edge changes nothing, as when another control holds the key too. Otherwise take all that is
    /// due before adding more.
    mutating func add(_ edge: Edge, at now: Seconds) -> Bool {
        switch edge {
        case .key(let key, let isDown, _):
            states[Int(key.raw)].wanted += isDown ? 1 : -1
            guard states[Int(key.raw)].wanted == (isDown ? 1 : 0) else { return false }
        case .trigger(let side, let level):
            guard exchange(&states[Self.index(side)].wanted, with: level) != level else { return false }
        case .scroll, .fineScroll:
            break
        }
        waiting[(first + count) % Self.capacity] = (edge, now)
        count += 1
        return true
    }

    /// The oldest edge, if it is due or `atOnce`.
    mutating func next(at now: Seconds, atOnce: Bool) -> Edge? {
        guard count > 0, atOnce || deadline <= now else { return nil }
        let edge = waiting[first].edge
        (first, count) = ((first + 1) % Self.capacity, count - 1)
        switch edge {
        case .key(let key, _, _):
            states[Int(key.raw)].lastsUntil = now + hold
        case .trigger(let side, let level):
            let before = exchange(&states[Self.index(side)].shown, with: level)
            if before == 0 || level == 0 { states[Self.index(side)].lastsUntil = now + hold }
        case .scroll, .fineScroll:
            break
        }
        return edge
    }

    /// A pull may deepen at once, so that it is the deepest point of a tap that lasts.
    private func earliestChange(of trigger: State, to level: Int32) -> Seconds {
        trigger.shown > 0 && level > trigger.shown ? -.infinity : trigger.lastsUntil
    }

    private static func index(_ trigger: Side) -> Int { KeyCode.count + (trigger == .left ? 0 : 1) }
}
