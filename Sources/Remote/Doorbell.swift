import Glibc
import Posix

/// Wakes a thread that waits in `poll`. Ringing never blocks.
final class Doorbell: Sendable {
    let chime: Descriptor
    private let button: Descriptor

    init() throws(Errno) {
        var ends: [Int32] = [-1, -1]
        let type = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
        try systemCall { socketpair(AF_UNIX, type, 0, &ends) }
        (chime, button) = (try Descriptor { ends[0] }, try Descriptor { ends[1] })
    }

    func ring() { send(button.raw, "!", 1, Int32(MSG_NOSIGNAL)) }
    func silence() { _ = try? chime.read(upTo: 4096) }
}
