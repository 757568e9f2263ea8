import Basics
import CProbe
import Glibc
import Posix

/// TLS to the host's web port, with just enough HTTP to pair and to upgrade.
final class SecureConnection {
    let socket: Descriptor
    private let port: UInt16
    private let client: OpaquePointer
    private var unread: ArraySlice<UInt8> = []

    init(port: UInt16) throws {
        self.port = port
        socket = try Descriptor(SOCK_STREAM, to: port)
        // As browsers do.
        try socket.set(TCP_NODELAY, at: IPPROTO_TCP, to: Int32(1))
        try socket.set(SO_RCVTIMEO, at: SOL_SOCKET, to: timeval(tv_sec: Int(Child.patience), tv_usec: 0))
        guard let client = tls_connect(socket.raw) else {
            throw Failure(.failed, "The TLS handshake with the host failed.")
        }
        self.client = client
    }

    deinit { tls_free(client) }

    /// Encrypts, and leaves the sending to the caller.
    func seal(_ plain: [UInt8]) throws -> [UInt8] {
        var sealed = [UInt8](repeating: 0, count: plain.count + 256)
        let length = try checked(tls_seal(client, plain, Int32(plain.count), &sealed, Int32(sealed.count)))
        return Array(sealed.prefix(Int(length)))
    }

    func read(_ count: Int) throws(Failure) -> [UInt8] {
        while unread.count < count {
            var chunk = [UInt8](repeating: 0, count: 1024)
            let length = tls_read(client, &chunk, Int32(chunk.count))
            guard length > 0 else {
                throw Failure(.failed, "The host closed its connection, or fell silent.")
            }
            unread = (Array(unread) + chunk.prefix(Int(length)))[...]
        }
        defer { unread.removeFirst(count) }
        return Array(unread.prefix(count))
    }

    /// Returns the head of the answer, in lines that end with a line feed alone.
    func request(_ action: String, headers: [String], body: [UInt8] = [], expecting status: Int) throws
        -> String
    {
        let address = Endpoint(.loopback, port: port)
        let lines =
            ["\(action) HTTP/1.1", "Host: \(address)", "Origin: https://\(address)"] + headers + ["", ""]
        try socket.write(seal(lines.joined(separator: "\r\n").utf8 + body))
        var bytes: [UInt8] = []
        while !bytes.suffix(2).elementsEqual("\n\n".utf8) {
            bytes += try read(1).filter { $0 != UInt8(ascii: "\r") }
        }
        let head = String(decoding: bytes, as: UTF8.self)
        guard head.hasPrefix("HTTP/1.1 \(status)") else {
            throw Failure(.failed, "The host answered \(action) with \(head.prefix { $0 != "\n" }.quoted).")
        }
        return head
    }
}
