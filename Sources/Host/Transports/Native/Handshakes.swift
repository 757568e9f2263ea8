import Basics
import DTLS
import EventLoop

/// The connections that have proved no key yet. They are kept apart from those that have, so that nothing
/// sent without a key can displace one of those.
struct Handshakes {
    private static let limit = 64
    private static let lifetime: Seconds = 3
    /// More than a client sends before it gives up. OpenSSL holds on to records that come too early.
    private static let datagramLimit = 48

    private struct Entry {
        let hello: Hello
        let peer: Peer
        var datagrams = 0
        /// The alert that refused it, which may have to be sent again.
        var refusal: [UInt8]?
    }

    private let listener: SecureListener
    private let socket: DatagramSocket
    private var admission = Admission()
    /// The oldest first, and at most one for each endpoint.
    private var entries: [Entry] = []

    init(listener: SecureListener, socket: DatagramSocket) {
        self.listener = listener
        self.socket = socket
    }

    func deadline(at now: Seconds) -> Seconds {
        entries.map { min($0.peer.expiry, now + $0.peer.connection.timeout) }.min() ?? .infinity
    }

    func involve(_ endpoint: Endpoint) -> Bool { entries.contains { $0.peer.endpoint == endpoint } }

    /// False for junk and replays.
    mutating func greet(_ hello: Hello, in datagram: UnsafeRawBufferPointer, at now: Seconds) -> Bool {
        // The timer repeats the answer to this one.
        if entries.contains(where: { $0.hello == hello }) { return true }
        guard admission.mayExamine(hello, at: now) else { return false }
        switch listener.examine(datagram, from: hello.bytes, period: admission.period) {
        case .junk: return false
        case .challenge(let request): socket.send(request, to: hello.peer, from: socket.destination)
        case .verified:
            guard admission.mayStart(hello, at: now) else { return false }
            start(hello, at: now)
        }
        return true
    }

    /// Returns the peer whose handshake the datagram has finished. Its last flight is not sent yet.
    mutating func advance(
        with datagram: UnsafeRawBufferPointer, from endpoint: Endpoint, buffer: UnsafeMutableRawBufferPointer
    ) -> Peer? {
        guard let index = entries.firstIndex(where: { $0.peer.endpoint == endpoint }),
            entries[index].datagrams < Self.datagramLimit
        else { return nil }
        entries[index].datagrams += 1
        let peer = entries[index].peer
        peer.connection.feed(datagram)
        while peer.connection.read(into: buffer) != nil {}
        switch peer.connection.state {
        case .open: return entries.remove(at: index).peer
        case .handshaking: peer.flush(through: socket)
        case .closed: entries.remove(at: index).peer.flush(through: socket)
        case .refused:
            if let alert = peer.connection.takeOutput() { entries[index].refusal = Array(alert) }
            entries[index].refusal?.withUnsafeBytes { socket.send($0, to: endpoint, from: peer.source) }
        }
        return nil
    }

    mutating func tick(at now: Seconds) {
        entries.removeAll { now >= $0.peer.expiry }
        for entry in entries {
            entry.peer.connection.retransmit()
            entry.peer.flush(through: socket)
        }
        entries.removeAll { $0.peer.connection.state == .closed }
    }

    private mutating func start(_ hello: Hello, at now: Seconds) {
        entries.removeAll { $0.peer.endpoint == hello.peer }
        if entries.count == Self.limit,
            let index = entries.firstIndexOfLargestGroup(by: \.peer.endpoint.address)
        {
            entries.remove(at: index)
        }
        let peer = Peer(
            at: hello.peer, source: socket.destination, connection: listener.accept(),
            expiry: now + Self.lifetime)
        entries.append(Entry(hello: hello, peer: peer))
        peer.flush(through: socket)
    }
}
