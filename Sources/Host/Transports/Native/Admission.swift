import Basics

/// A ClientHello, as far as it takes to tell one from another.
struct Hello: Hashable {
    /// After the record's header, the message's, and the version.
    private static let randomRange = 27..<59

    let peer: Endpoint
    private let random: [UInt8]

    /// Nil unless the datagram starts with a handshake record of epoch 0 that holds a ClientHello.
    init?(_ datagram: UnsafeRawBufferPointer, from peer: Endpoint) {
        guard datagram.count >= Self.randomRange.upperBound,
            (datagram[0], datagram[3], datagram[4], datagram[13]) == (22, 0, 0, 1)
        else { return nil }
        self.peer = peer
        random = Array(datagram[Self.randomRange])
    }

    /// What its cookie is good for.
    var bytes: [UInt8] { withUnsafeBytes(of: peer.dualStack, Array.init) + random }
}

/// Decides which ClientHellos get the loop's time. Its memory is bounded whatever arrives.
struct Admission {
    private static let cookiePeriod: Seconds = 10

    /// By address and port, so that a flood in a client's name cannot block that client's next socket.
    private var examinations = Lanes(Throttle(burst: 32, interval: 0.025))
    /// By address, which a cookie has proved by then.
    private var handshakes = Lanes(Throttle(burst: 64, interval: 0.05))
    private var allHandshakes = Throttle(burst: 128, interval: 0.004)
    /// Those that started a handshake, for as long as their cookies are good. A replay starts none.
    private var spent: (current: Set<Hello>, previous: Set<Hello>) = ([], [])
    private(set) var period: UInt64 = 0

    mutating func mayExamine(_ hello: Hello, at now: Seconds) -> Bool {
        let present = UInt64(now / Self.cookiePeriod)
        if present != period { (spent, period) = (([], present == period + 1 ? spent.current : []), present) }
        return !spent.current.contains(hello) && !spent.previous.contains(hello)
            && examinations.admits(hello.peer, at: now)
    }

    /// For a hello whose cookie is good. One that is put off is sent again by its client.
    mutating func mayStart(_ hello: Hello, at now: Seconds) -> Bool {
        guard handshakes.admits(hello.peer.address, at: now), allHandshakes.admits(at: now) else {
            return false
        }
        spent.current.insert(hello)
        return true
    }
}

/// A fixed number of throttles, shared out by a hash that differs in every process.
private struct Lanes {
    private var throttles: [Throttle]

    init(_ throttle: Throttle) { throttles = Array(repeating: throttle, count: 256) }

    mutating func admits(_ key: some Hashable, at now: Seconds) -> Bool {
        throttles[Int(key.hashValue.magnitude % UInt(throttles.count))].admits(at: now)
    }
}
