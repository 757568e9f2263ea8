import Glibc
import Posix
import Store

/// The control socket's file in a data folder.
package struct SocketFile {
    private static let name = "control.sock"
    private let folder: Descriptor

    package init(in folder: DataFolder) throws(Errno) {
        self.folder = try Descriptor(path: folder.path, flags: O_RDONLY | O_DIRECTORY)
    }

    /// Replaces whatever a dead host left behind, so call it only while holding the folder's lock.
    package func listen() throws(Errno) -> Descriptor {
        remove()
        let socket = try open(with: bind)
        try systemCall { fchmodat(folder.raw, Self.name, 0o600, 0) }
        try systemCall { Glibc.listen(socket.raw, 128) }
        return socket
    }

    func connect() throws(Errno) -> Descriptor { try open(with: Glibc.connect) }

    package func remove() { unlinkat(folder.raw, Self.name, 0) }

    private func open(
        with attach: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32
    ) throws(Errno) -> Descriptor {
        // A socket's path holds 108 bytes at most. This one is short however deep the folder lies.
        let path = "/proc/self/fd/\(folder.raw)/\(Self.name)"
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
        let socket = try Descriptor(family: AF_UNIX, type: SOCK_STREAM)
        try systemCall {
            withUnsafeBytes(of: address) {
                attach(
                    socket.raw, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
            }
        }
        return socket
    }
}
