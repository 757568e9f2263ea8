import Basics
import DTLS
import Posix

/// A DTLS connection on a socket of its own, so that nothing left over from another can disturb it.
final class Channel {
    let path: DatagramPath
    let credential: Credential
    private let connection: SecureConnection

    init(to host: Endpoint, proving credential: Credential) throws {
        self.credential = credential
        path = try DatagramPath(to: host)
        connection = try SecureConnection(proving: credential)
        flush()
    }

    /// Frees the host's end at once, unless this is lost.
    deinit {
        connection.close()
        flush()
    }

    var state: SecureConnection.State { connection.state }
    /// How long until `receive` has a flight to repeat.
    var timeout: Seconds { connection.timeout }

    /// Advances the handshake, and returns the authentic messages that have come.
    func receive() -> [[UInt8]] {
        var messages: [[UInt8]] = []
        withUnsafeTemporaryAllocation(byteCount: SecureConnection.longestDatagram, alignment: 1) { buffer in
            for _ in 0..<readsPerTurn {
                guard let datagram = path.receive() else { break }
                datagram.withUnsafeBytes {
                    connection.feed($0)
                    while let message = connection.read(into: buffer) { messages.append(Array(message)) }
                }
                flush()
            }
        }
        connection.retransmit()
        flush()
        return messages
    }

    func send(_ message: [UInt8]) {
        message.withUnsafeBytes { connection.write($0) }
        flush()
    }

    private func flush() {
        if let datagram = connection.takeOutput() { path.send(Array(datagram)) }
    }
}
