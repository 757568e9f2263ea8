import Basics
import CAvahi
import Glibc
import Posix

/// Whether Avahi can be used, found out without publishing or browsing anything.
package enum Presence: Sendable {
    /// With the name that it gives this machine, such as `desk.local`.
    case running(name: String)
    case unavailable(cause: String, cure: String)

    package static let silent = Presence(.noAnswer)

    /// Blocks for as long as the daemon does.
    package init() {
        do {
            // Calling a daemon that is installed but stopped would have D-Bus start it.
            guard Self.hasProcess else { throw Outage.noDaemon }
            let daemon = try AvahiDaemon(awaitsDaemon: false)
            guard let name = daemon.avahi.client_get_host_name_fqdn(daemon.client) else {
                throw daemon.lastError
            }
            self = .running(name: withExtendedLifetime(daemon) { String(cString: name) })
        } catch {
            self.init(error as? Outage ?? .noDaemon)
        }
    }

    private init(_ outage: Outage) { self = .unavailable(cause: outage.cause, cure: outage.cure) }

    private static var hasProcess: Bool {
        let text = try? Descriptor(path: "/run/avahi-daemon/pid", flags: O_RDONLY).read(upTo: 32)
        guard let process = pid_t(String(decoding: text ?? [], as: UTF8.self).trimmed) else { return false }
        return getpgid(process) != -1
    }
}
