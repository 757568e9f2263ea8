import Basics
import Glibc
import Posix
import Store

/// The host that the whole machine shares. Root and the members of its group may command it.
package enum SystemService {
    /// systemd makes it, and leaves it until the next boot.
    package static let socketFolder = "/run/tiltwire"
    package static let data = DataFolder(path: "/var/lib/tiltwire")
    static let stopped = "The system service is stopped; 'sudo systemctl start tiltwire' starts it."
    static let forbidden = Failure(
        .unreachable, "The system service is running, but only for the group tiltwire.",
        cure: "Join it with 'sudo usermod -aG tiltwire $USER' and log in again, or use sudo.")

    /// What this user finds there.
    package enum State {
        /// It has not run since the machine started.
        case absent
        case stopped
        case forbidden
        case open(AdminConnection)

        /// Why it takes no command, and what to do about that.
        package var obstacle: String? {
            switch self {
            case .absent, .open: nil
            case .stopped: SystemService.stopped
            case .forbidden: SystemService.forbidden.message
            }
        }
    }

    private static var hasRun: Bool { access(socketFolder, F_OK) == 0 }

    /// Its user and group, if it has ever run on this machine.
    private static var account: (user: uid_t, group: gid_t)? {
        var folder = stat()
        return stat(socketFolder, &folder) == 0 || stat(data.path, &folder) == 0
            ? (folder.st_uid, folder.st_gid) : nil
    }

    static var exists: Bool { account != nil }

    /// Whether this user's own data is the service's.
    static var isThisUser: Bool {
        DataFolder.current.path == data.path || (geteuid() != 0 && account?.user == geteuid())
    }

    static var admitsThisUser: Bool {
        var groups = [gid_t](repeating: getegid(), count: Int(getgroups(0, nil)) + 1)
        getgroups(Int32(groups.count - 1), &groups)
        return geteuid() == 0 || account.map { groups.contains($0.group) } == true
    }

    package static func connect() throws(Failure) -> State {
        do {
            return .open(AdminConnection(toSystemService: try SocketFile(inFolder: socketFolder).connect()))
        } catch {
            if SocketFile.meansNoListener(error) { return hasRun ? .stopped : .absent }
            if error.code == EACCES { return .forbidden }
            throw Failure(
                .unreachable, "Cannot reach the system service: \(error).",
                cure: "See 'systemctl status tiltwire'.")
        }
    }
}
