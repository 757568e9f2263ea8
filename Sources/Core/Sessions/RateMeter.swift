import Basics

/// Counts events, and tells their rate over the last one to two seconds.
package struct RateMeter: Sendable {
    package private(set) var total = 0
    private var older: (time: Seconds, total: Int)
    private var newer: (time: Seconds, total: Int)

    init(since start: Seconds) {
        older = (start, 0)
        newer = older
    }

    mutating func count(at now: Seconds) {
        if now - newer.time >= 1 { (older, newer) = (newer, (now, total)) }
        total += 1
    }

    /// Per second. The first few packets alone would give an absurd figure, hence the shortest span.
    package func rate(at now: Seconds) -> Double { Double(total - older.total) / max(now - older.time, 0.25) }
}
