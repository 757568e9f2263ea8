import EventLoop
import Glibc
import Posix

/// Follows who opens and closes a device's node, which uhid does not tell. It belongs to the loop.
final class NodeReaders {
    /// inotify merges like events that follow each other, so this may be off.
    var count = 0

    private let events: Descriptor
    private var watcher: Watcher!

    /// It needs the right to read the node. `onChange` learns whether a program that could write to it has left.
    init(of path: String, on loop: Loop, onChange: @escaping (_ hasWriterLeft: Bool) -> Void) throws(Errno) {
        let events = try Descriptor { inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC)) }
        try systemCall {
            inotify_add_watch(events.raw, path, UInt32(IN_OPEN | IN_CLOSE_WRITE | IN_CLOSE_NOWRITE))
        }
        self.events = events
        watcher = Watcher(on: loop) { [unowned self] in onChange(takeEvents()) }
        watcher.watch(readable: events)
    }

    private func takeEvents() -> Bool {
        // Events of a single file carry no names, so all have one size.
        let (bytes, size) = ((try? events.read(upTo: 1024)) ?? [], 16)
        var hasWriterLeft = false
        for start in stride(from: 0, to: bytes.count, by: size) {
            let mask = bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: start + 4, as: Int32.self) }
            count = max(count + (mask & IN_OPEN != 0 ? 1 : -1), 0)
            if mask & IN_CLOSE_WRITE != 0 { hasWriterLeft = true }
        }
        return hasWriterLeft
    }
}
