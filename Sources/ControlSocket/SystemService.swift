import Basics
import Glibc
import Posix

/// The host that the whole machine shares. Root and the members of its group may command it.
package enum SystemService {
    /// systemd makes it, and leaves it until the next boot.
    package static let socketFolder = "/run/tiltwire"

    /// What this user finds there.
    package enum State {
        /// It has not run since the machine started.
        case absent
        case stopped
        case forbidden
        case open(HostConnection)

        /// Why it takes no command, and what to do about that.
        package var obstacle: String? {
            switch self {
            case .absent, .open: nil
            case .stopped: "The system service is stopped; 'sudo systemctl start tiltwire' starts it."
            case .forbidden:
                "The system service is running, but only for the group tiltwire. "
                    + "Join it with 'sudo usermod -aG tiltwire $USER' and log in again, or use sudo."
            }
        }
    }

    package static var hasRun: Bool { access(socketFolder, F_OK) == 0 }

    package static func connect() throws(Failure) -> State {
        do {
            return .open(HostConnection(toSystemService: try SocketFile(inFolder: socketFolder).connect()))
        } catch {
            if SocketFile.meansNoListener(error) { return hasRun ? .stopped : .absent }
            if error.code == EACCES { return .forbidden }
            throw Failure(
                .unreachable, "Cannot reach the system service: \(error). See 'systemctl status tiltwire'.")
        }
    }
}
