import Basics
import EventLoop
import Events
import Posix

/// Holds grants that can end.
package protocol Expiring: Sendable {
    /// In seconds since 1970.
    var nextEnd: Int? { get }

    /// Takes back what has ended. It runs on the loop, so it must not wait for the disk.
    func expire(at date: Seconds)
}

/// Ends grants on time. Its one timer stands at the next end, so the host wakes for nothing else. It belongs to
/// the loop.
package final class Expiry {
    private let holders: [any Expiring]
    private var timer: Watcher!

    /// The feed keeps it. A holder publishes `.devices` when its grants change.
    @discardableResult
    package init(of holders: [any Expiring], host: HostContext) {
        self.holders = holders
        timer = Watcher(on: host.loop) { [unowned self] in
            for holder in holders { holder.expire(at: wallClock()) }
            arm()
        }
        host.events.listen { [self] in if case .devices = $0 { arm() } }
        arm()
    }

    private func arm() {
        guard let next = holders.compactMap(\.nextEnd).min() else { return timer.stop() }
        timer.watch(date: Seconds(next))
    }
}
