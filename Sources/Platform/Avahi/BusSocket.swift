import Basics
import Glibc
import Posix

/// Tells, without a timer, when the socket of the system's D-Bus is made anew.
struct BusSocket {
    private let path: String
    /// Which file was there when this value was made.
    private let original: [Int]?

    init() {
        let prefix = "unix:path="
        let chosen = environment("DBUS_SYSTEM_BUS_ADDRESS").flatMap { address in
            address.hasPrefix(prefix)
                ? address.dropFirst(prefix.count).prefix { $0 != "," && $0 != ";" } : nil
        }
        path = chosen.map(String.init) ?? "/run/dbus/system_bus_socket"
        original = Self.identity(of: path)
    }

    var exists: Bool { original != nil }

    /// False if the deadline came first.
    @discardableResult
    func awaitChange(until deadline: Seconds) -> Bool {
        while true {
            let events = try? Descriptor { inotify_init1(Int32(IN_CLOEXEC)) }
            if let events { watchNearestFolder(with: events) }
            // Only after the watch is set, so that no change falls between the two.
            if let current = Self.identity(of: path), current != original { return true }
            if waitForAny(of: events.map { [$0.raw] } ?? [], until: deadline).isEmpty { return false }
        }
    }

    /// The socket's own folder may not exist yet.
    private func watchNearestFolder(with events: Descriptor) {
        let changes = UInt32(IN_CREATE | IN_MOVED_TO | IN_DELETE_SELF)
        var parent: String?
        // From the top down, so that a folder which appears meanwhile is either seen or reported.
        for end in path.indices where path[end] == "/" {
            let folder = String(path[...end])
            guard inotify_add_watch(events.raw, folder, changes) >= 0 else { return }
            // The parent's watch is narrowed, because removing it would be an event.
            if let parent { inotify_add_watch(events.raw, parent, UInt32(IN_DELETE_SELF)) }
            parent = folder
        }
    }

    private static func identity(of path: String) -> [Int]? {
        var file = stat()
        guard stat(path, &file) == 0 else { return nil }
        return [Int(truncatingIfNeeded: file.st_ino), file.st_ctim.tv_sec, file.st_ctim.tv_nsec]
    }
}
