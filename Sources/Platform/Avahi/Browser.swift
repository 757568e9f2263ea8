import Basics
import Glibc
import Posix

/// Finds hosts and their addresses, on a thread of its own, until it is released. Nothing here waits for Avahi
/// but `settle`.
package final class Browser: Sendable {
    package struct Findings: Equatable, Sendable {
        /// Sorted by name.
        package var services: [AnnouncedHost] = []
        /// Whether the hosts that are up have had time to answer, which takes about a second. The list goes on
        /// changing after that.
        package var isSettled = false
    }

    private static let patience: Seconds = 3

    /// Readable when `findings()` has news.
    package let changes: Descriptor
    /// By this `uptime()`, `findings()` is settled or throws, even though `changes` may stay quiet.
    package let deadline = uptime() + Browser.patience
    /// Nil until the daemon has answered.
    private let latest = Monitor<Result<Findings, Outage>?>(nil)

    package init() throws(Failure) {
        do {
            // The thread writes to its end for each change, and leaves when it reads that this one was closed.
            var ends: [Int32] = [-1, -1]
            let type = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
            try systemCall { socketpair(AF_UNIX, type, 0, &ends) }
            changes = try Descriptor { ends[0] }
            let bell = try Descriptor { ends[1] }
            try spawnThread(named: "browser") { [latest] in
                Search.run(until: bell) { news in
                    latest.update { $0 = news }
                    send(bell.raw, "!", 1, Int32(MSG_NOSIGNAL))
                }
                // An end that closed first would leave `changes` readable for ever.
                _ = bell.wait(for: POLLIN, until: .infinity)
            }
        } catch {
            throw Failure(.failed, "Cannot look for hosts: \(error). Check this user's limits (ulimit -a).")
        }
    }

    /// What is known now. Throws `unreachable`, with the cure, if Avahi is absent, hung or gone.
    package func findings() throws(Failure) -> Findings {
        _ = try? changes.read(upTo: 4096)
        let isLate = uptime() >= deadline
        switch latest.update({ $0 }) ?? (isLate ? .failure(.noAnswer) : .success(Findings())) {
        case .success(let found):
            return Findings(services: found.services, isSettled: found.isSettled || isLate)
        case .failure(let outage):
            throw Failure(.unreachable, "Cannot look for hosts: \(outage.cause). \(outage.cure).")
        }
    }

    /// Waits for the findings to settle, and returns the hosts that have an address.
    package func settle() throws(Failure) -> [AnnouncedHost] {
        while true {
            let found = try findings()
            if found.isSettled { return found.services.filter { !$0.endpoints.isEmpty } }
            _ = changes.wait(for: POLLIN, until: deadline)
        }
    }
}
