import Basics
import CAvahi
import Glibc
import Posix

/// Announces a host for as long as the process lives, whatever becomes of the daemon. Nothing ever waits for its
/// thread, not even the exit: the daemon withdraws the records of a client that has left the bus.
package final class Publisher {
    /// No answer takes this long, so a call that did was given up by D-Bus.
    private static let stallTime: Seconds = 10
    /// A bus that is starting has a socket a moment before it listens.
    private static let retryPauses: [Seconds] = [0.1, 0.5, 2]

    private var announcement: Announcement
    private let log: @Sendable (String) -> Void
    private var hasReportedOutage = false

    /// `name` is the machine's if nil. `endpoint` is what the host's socket is bound to.
    package static func start(name: String?, at endpoint: Endpoint, log: @escaping @Sendable (String) -> Void)
    {
        do {
            try spawnThread(named: "discovery") {
                guard let announcement = Announcement(name: name, at: endpoint) else {
                    return log("Discovery is off: no interface has the address \(endpoint.address).")
                }
                Publisher(announcement, log: log).run()
            }
        } catch {
            log("Discovery is off: its thread cannot start: \(error).")
        }
    }

    private init(_ announcement: Announcement, log: @escaping @Sendable (String) -> Void) {
        self.announcement = announcement
        self.log = log
    }

    private func run() {
        var pauses = Self.retryPauses[...]
        while true {
            let bus = BusSocket()
            let start = uptime()
            do {
                serve(try AvahiDaemon(awaitsDaemon: true), since: start)
                pauses = Self.retryPauses[...]
                // A daemon that dies at every start must not spin this thread.
                bus.awaitChange(until: uptime() + Self.retryPauses[0])
            } catch {
                report(error)
                if error == .noLibrary { return }
                let pause = bus.exists ? pauses.popFirst() : nil
                if bus.awaitChange(until: uptime() + (pause ?? .infinity)) { pauses = Self.retryPauses[...] }
            }
        }
    }

    /// Returns when the connection is of no more use.
    private func serve(_ daemon: AvahiDaemon, since connecting: Seconds) {
        if daemon.state == AVAHI_CLIENT_CONNECTING {
            guard uptime() - connecting < Self.stallTime else { return sitOutStall(of: daemon) }
            report(.noDaemon)
        }
        repeat {
            guard daemon.state == AVAHI_CLIENT_S_RUNNING else { continue }
            var start = uptime()
            do {
                try announce(through: daemon, lastCall: &start)
                continue
            } catch {
                guard uptime() - start < Self.stallTime else { return sitOutStall(of: daemon) }
                report(error)
            }
            while daemon.state == AVAHI_CLIENT_S_RUNNING { guard daemon.step() else { return } }
        } while daemon.state != AVAHI_CLIENT_FAILURE && daemon.step()
    }

    /// Holds the records until the daemon leaves its running state, as it does to change the machine's name.
    private func announce(through daemon: AvahiDaemon, lastCall: inout Seconds) throws(Outage) {
        while daemon.state == AVAHI_CLIENT_S_RUNNING {
            lastCall = uptime()
            let records = try Records(announcement, through: daemon)
            var isKnown = false
            while daemon.state == AVAHI_CLIENT_S_RUNNING, !records.hasCollided {
                lastCall = uptime()
                if records.state == AVAHI_ENTRY_GROUP_FAILURE { throw daemon.lastError }
                if records.state == AVAHI_ENTRY_GROUP_ESTABLISHED, !exchange(&isKnown, with: true) {
                    log(announcement.summary)
                    hasReportedOutage = false
                }
                guard daemon.step() else { return }
            }
            if records.hasCollided { announcement.takeNextName(from: daemon.avahi) }
        }
    }

    /// The library would wait for a new daemon, and never notice that the old one has woken up.
    private func sitOutStall(of daemon: AvahiDaemon) {
        report(.noAnswer)
        daemon.awaitTraffic()
    }

    private func report(_ outage: Outage) {
        guard !exchange(&hasReportedOutage, with: true) else { return }
        log("Discovery is unavailable: \(outage.cause). Links and addresses work without it.")
    }
}
