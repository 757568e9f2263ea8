import Basics
import CProbe
import Glibc
import Posix

/// Finds the mouse that a contender made. It goes by what is new, since the user's own host may be running
/// with devices of the same names.
struct EventNodes {
    private static let folder = "/sys/devices/virtual/input"
    private static let cure = "Run as root, or as a member of the group 'input' who can write to /dev/uinput."

    /// Why nothing can be measured on uinput here, if so.
    static var obstacle: String? {
        guard access("/dev/uinput", R_OK | W_OK) == 0 else {
            let cause = Errno(errno)
            let advice = cause.code == ENOENT ? "Load its module with 'sudo modprobe uinput'." : cure
            return "Cannot use /dev/uinput: \(cause). \(advice)"
        }
        let nodes = entries(of: "/dev/input").filter { $0.hasPrefix("event") }
        let canRead = nodes.isEmpty || nodes.contains { access("/dev/input/\($0)", R_OK) == 0 }
        return canRead ? nil : "Cannot read the nodes in /dev/input. \(cure)"
    }

    private let known = Set(entries(of: folder))

    /// Opens the one mouse that has appeared since this value was made, and keeps it from the desktop.
    func grabNewMouse() throws -> Descriptor {
        let mice = entries(of: Self.folder).filter {
            !known.contains($0) && text(of: "\(Self.folder)/\($0)/name").hasSuffix(" Mouse\n")
        }
        guard mice.count == 1,
            let node = entries(of: "\(Self.folder)/\(mice[0])").first(where: { $0.hasPrefix("event") })
        else {
            throw Failure(.failed, "Expected one new virtual mouse, and found \(mice.count). Try again.")
        }
        let path = "/dev/input/\(node)"
        // udev sets the node's group a moment after it appears.
        let deadline = uptime() + 5
        while access(path, R_OK) != 0, uptime() < deadline { sleep(for: 0.01) }
        do {
            let events = try Descriptor(path: path, flags: O_RDONLY)
            try checked(probe_grab(events.raw))
            return events
        } catch {
            throw Failure(.failed, "Cannot grab \(path): \(error). \(Self.cure)")
        }
    }
}
