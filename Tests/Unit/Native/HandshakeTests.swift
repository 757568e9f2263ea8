import Basics
import DTLS
import EventLoop
import Testing

@testable import Native

/// The host's flights go to loopback sockets of the test's own, which nobody reads.
final class HandshakeTests {
    private let listener: SecureListener
    private var handshakes: Handshakes
    private var sockets: [DatagramSocket] = []

    init() throws {
        listener = try SecureListener { _ in nil }
        let socket = try DatagramSocket(binding: Endpoint(IPAddress("127.0.0.1")!, port: 0))
        handshakes = Handshakes(listener: listener, socket: socket)
    }

    /// Takes a client as far as returning its cookie. Cookies are made for the first ten seconds.
    private func start(from address: String, at now: Seconds) throws -> Endpoint {
        let socket = try DatagramSocket(binding: Endpoint(IPAddress(address)!, port: 0))
        sockets.append(socket)
        let client = try SecureConnection(proving: .newKey(bytes: 32))
        let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: 2048, alignment: 8)
        defer { buffer.deallocate() }
        func nextHello() throws -> (hello: Hello, datagram: UnsafeRawBufferPointer) {
            _ = client.read(into: buffer)
            let output = client.takeOutput()
            let datagram = try #require(output)
            return (try #require(Hello(datagram, from: socket.local)), datagram)
        }

        let first = try nextHello()
        if case .challenge(let request) = listener.examine(first.datagram, from: first.hello.bytes, period: 0)
        {
            client.feed(request)
        }
        let second = try nextHello()
        let isTaken = handshakes.greet(second.hello, in: second.datagram, at: now)
        #expect(isTaken && handshakes.involve(socket.local))
        return socket.local
    }

    @Test func aHandshakeHasThreeSeconds() throws {
        let clients = try [1, 2].map { try start(from: "127.0.0.2", at: $0) }
        let underWay = [3.99, 4, 4.99, 5].map { now in
            handshakes.tick(at: now)
            return clients.map { handshakes.involve($0) }
        }
        #expect(underWay == [[true, true], [false, true], [false, true], [false, false]])
    }

    @Test(arguments: [63, 64]) func past64TheOldestOfTheBusiestAddressGivesWay(crowd: Int) throws {
        let lone = try start(from: "127.0.0.2", at: 1)
        let others = try (0..<crowd).map { try start(from: $0 < 40 ? "127.0.0.3" : "127.0.0.4", at: 1) }
        let dropped = ([lone] + others).filter { !handshakes.involve($0) }
        #expect(dropped == (crowd == 64 ? [others[0]] : []))
    }
}
