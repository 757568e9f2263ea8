import Basics
import Wire

/// What the host's clock reads at least, going by its acknowledgements.
struct HostClock: Sendable {
    /// Slower than any real clock drifts, so that it never gets ahead.
    private static let rate = 0.999

    private var told: HostTime?
    private var toldAt: Seconds = 0

    func time(at now: Seconds) -> HostTime? { told?.adding(seconds: (now - toldAt) * Self.rate) }

    /// A reading that is behind was delayed, unless it may come from another host.
    mutating func take(_ reading: HostTime?, isSameHost: Bool, at now: Seconds) {
        if isSameHost, let reading, let known = time(at: now), reading.seconds(since: known) < 0 { return }
        (told, toldAt) = (reading, now)
    }
}
