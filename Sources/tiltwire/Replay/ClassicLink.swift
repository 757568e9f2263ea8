import Basics
import Glibc
import Motion
import Posix
import Wire

/// The client's side of the classic protocol.
final class ClassicLink: PlaybackLink {
    /// The protocol has no flow control, so after this many packets without a pause the link waits for a pong.
    /// Otherwise a fast replay would overflow the host's socket and lose taps.
    private static let burstLimit = 64
    private static let nextAddressDelay: Seconds = 0.1

    private let destination: HostAndPort
    /// One for each address tried; after connecting, only the one that answered.
    private var paths: [DatagramPath] = []
    private var interruptions: Interruptions?
    private var smoother = ClassicSmoother()
    private var lastPing: Seconds = 0
    private var lastPong: Seconds = 0
    private var burst = 0

    init(to destination: HostAndPort) { self.destination = destination }

    var hostName: String { paths.first?.peer.description ?? destination.description }

    func connect(facing _: Attitude, interruptions: Interruptions) throws {
        self.interruptions = interruptions
        var untried = try destination.resolve(before: uptime() + 3).compactMap { try? DatagramPath(to: $0) }[
            ...]
        let deadline = uptime() + ClassicPacket.timeout
        while uptime() < deadline {
            paths += untried.popFirst().map { [$0] } ?? []
            ping()
            let pause = untried.isEmpty ? ClassicPacket.pingInterval : Self.nextAddressDelay
            guard let answered = try awaitPong(until: min(deadline, uptime() + pause)) else { continue }
            paths.removeAll { $0 === answered }
            sayGoodbye()
            paths = [answered]
            return
        }
        throw Failure(
            .unreachable,
            "No answer from \(destination). Is 'tiltwire host' running there? It admits classic clients only with "
                + "--allow, such as --allow 127.0.0.1 for this machine; its log names the flag for each one it refuses."
        )
    }

    func send(_ attitude: Attitude, at _: Seconds) throws {
        let smoothed = smoother.smooth(attitude)
        try send(.rotation(roll: smoothed.roll, pitch: smoothed.pitch, yaw: smoothed.yaw))
    }

    func send(_ button: ClassicButton, isDown: Bool) throws { try send(.button(button, down: isDown)) }

    func wait(until deadline: Seconds) throws {
        if deadline - uptime() > 0.001 { burst = 0 }
        repeat { try keepAlive(until: deadline) } while uptime() < deadline
    }

    func flush() throws {
        while try awaitPong(until: 0) != nil {}
        ping()
        while try !keepAlive(until: .infinity) {}
        burst = 0
    }

    func sayGoodbye() { transmit(.disconnect) }

    private func send(_ packet: ClassicPacket) throws {
        if burst >= Self.burstLimit { try flush() }
        burst += 1
        transmit(packet)
    }

    /// Pings if it is time, and waits for a pong until the deadline or the next ping. True if one came.
    @discardableResult
    private func keepAlive(until deadline: Seconds) throws -> Bool {
        if uptime() >= lastPing + ClassicPacket.pingInterval { ping() }
        if try awaitPong(until: min(deadline, lastPing + ClassicPacket.pingInterval)) != nil { return true }
        guard uptime() < lastPong + ClassicPacket.timeout else {
            throw Failure(
                .unreachable,
                "The host at \(hostName) stopped answering. Check that it still runs, with the same --allow.")
        }
        return false
    }

    private func ping() {
        transmit(.ping)
        lastPing = uptime()
    }

    private func transmit(_ packet: ClassicPacket) {
        for path in paths { path.send(packet.bytes) }
    }

    private func awaitPong(until deadline: Seconds) throws -> DatagramPath? {
        let alarm = interruptions?.descriptor.raw ?? -1
        repeat {
            let ready = waitForAny(of: paths.map(\.socket.raw) + [alarm], until: deadline)
            if ready.contains(alarm) { throw Interrupted() }
            for path in paths where ready.contains(path.socket.raw) {
                guard (try? path.receive()?.withUnsafeBytes(ClassicPacket.init(decoding:))) == .pong else {
                    continue
                }
                lastPong = uptime()
                return path
            }
        } while uptime() < deadline
        return nil
    }
}
