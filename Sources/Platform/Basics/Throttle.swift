/// Lets a burst through, and after that one event per interval.
package struct Throttle: Sendable {
    private let burst: Double
    private let interval: Seconds
    /// When the whole burst will be available again.
    private var rested = -Seconds.infinity

    package init(burst: Int, interval: Seconds) {
        self.burst = Double(burst)
        self.interval = interval
    }

    package mutating func admits(at now: Seconds) -> Bool {
        guard rested - now < (burst - 1) * interval + 1e-6 else { return false }
        rested = max(rested, now) + interval
        return true
    }
}
