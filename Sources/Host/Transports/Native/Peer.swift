import Access
import Basics
import DTLS
import EventLoop
import Wire

/// One DTLS connection, from the ClientHello that returned a cookie.
final class Peer {
    enum Role {
        case unproved
        /// It has proved a link's secret, and may ask to pair.
        case invited(Invitation)
        case beingSaved
        case turnedAway
        case device(DeviceID)
    }

    let endpoint: Endpoint
    /// The host's address that it dialled.
    let source: IPAddress
    let connection: SecureConnection
    // One thread uses these, so the run-time checks are only cost.
    @exclusivity(unchecked) var role = Role.unproved
    @exclusivity(unchecked) var expiry: Seconds
    /// What it was told when it asked to pair, in case it asks again.
    @exclusivity(unchecked) var answer: PairingAnswer?

    init(at endpoint: Endpoint, source: IPAddress, connection: consuming SecureConnection, expiry: Seconds) {
        self.endpoint = endpoint
        self.source = source
        self.connection = connection
        self.expiry = expiry
    }

    var device: DeviceID? { if case .device(let id) = role { id } else { nil } }

    func send(_ message: UnsafeRawBufferPointer, through socket: DatagramSocket) {
        connection.write(message)
        flush(through: socket)
    }

    func flush(through socket: DatagramSocket) {
        if let datagram = connection.takeOutput() { socket.send(datagram, to: endpoint, from: source) }
    }
}
