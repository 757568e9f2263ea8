import Basics
import Connections
import DTLS
import Glibc
import Posix

/// A paired device's DTLS connection, without the repeats and redials of the real client.
final class DTLSConnection: FrameConnection {
    let path: DatagramPath
    private let connection: SecureConnection

    /// The host forgets it after five seconds without a frame.
    init(_ acceptance: Acceptance, patience: Seconds) throws {
        path = try DatagramPath(to: acceptance.host)
        connection = try SecureConnection(proving: Credential(.key, secret: acceptance.key))
        let deadline = uptime() + patience
        while connection.state == .handshaking, uptime() < deadline {
            connection.retransmit()
            flush()
            _ = socket.wait(for: POLLIN, until: min(deadline, uptime() + connection.timeout))
            _ = nextMessage()
        }
        guard connection.state == .open else {
            throw Failure(.unreachable, "The DTLS handshake with \(acceptance.host) failed. Try again.")
        }
    }

    deinit {
        connection.close()
        flush()
    }

    var socket: Descriptor { path.socket }

    func seal(_ message: [UInt8]) -> [UInt8] {
        message.withUnsafeBytes { connection.write($0) }
        return connection.takeOutput().map { Array($0) } ?? []
    }

    /// The host puts each message into a datagram of its own.
    func nextMessage() -> [UInt8]? {
        var message: [UInt8]?
        while message == nil, let datagram = path.receive() {
            message = connection.messages(in: datagram).last
            flush()
        }
        return message
    }

    private func flush() {
        if let datagram = connection.takeOutput() { path.send(Array(datagram)) }
    }
}

extension SecureConnection {
    /// Also advances the handshake.
    func messages(in datagram: [UInt8]) -> [[UInt8]] {
        var messages: [[UInt8]] = []
        withUnsafeTemporaryAllocation(byteCount: Self.longestDatagram, alignment: 1) { buffer in
            datagram.withUnsafeBytes {
                feed($0)
                while let bytes = read(into: buffer) { messages.append(Array(bytes)) }
            }
        }
        return messages
    }
}

extension HostConnection {
    /// Runs it until it has a session, or has failed.
    func connect() throws(Failure) {
        while true {
            advance(at: uptime())
            if case .connected = status { return }
            if case .failed(let failure) = status { throw failure }
            _ = waitForAny(of: sockets, until: deadline)
        }
    }

    func hangUp() {
        leave(at: uptime())
        while !status.isFinal {
            _ = waitForAny(of: sockets, until: deadline)
            advance(at: uptime())
        }
    }
}

extension Route {
    /// Pairs if need be, through the real client, and sends no input.
    func obtainKey() throws(Failure) -> Acceptance {
        let client = NativeConnection(self, at: uptime())
        try client.connect()
        client.hangUp()
        guard let acceptance = client.acceptance else { throw Failure(.failed, "The host took no key.") }
        return acceptance
    }
}
