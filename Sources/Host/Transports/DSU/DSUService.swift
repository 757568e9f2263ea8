import Basics
import DSUProtocol
import EventLoop
import Events
import Input
import Posix
import Sessions

/// Serves the first four players to emulators. It belongs to the loop.
package final class DSUService: OutputTarget {
    package static var defaultPort: UInt16 { DSUServer.defaultPort }

    private let socket: DatagramSocket
    private var server = DSUServer(id: .random(in: 1...(.max)))
    private let file: SubscriptionFile
    private var timer: Watcher!
    private var wakeTime = Seconds.infinity

    /// The protocol has no authentication, so it stays on loopback whatever address the host has.
    /// The file at `path` tells the next host who has subscribed.
    package init(port: UInt16, path: String, host: HostContext) throws {
        let loop = host.loop
        file = SubscriptionFile(path: path, host: host)
        socket = try DatagramSocket(
            binding: Endpoint(IPAddress("127.0.0.1")!, port: port), option: "--dsu-port")
        timer = Watcher(on: loop) { [unowned self] in wake() }
        try socket.serve(on: loop, .whenWoken, context: Unmanaged.passUnretained(self).toOpaque()) {
            context, bytes, length, peer, now in
            Unmanaged<DSUService>.fromOpaque(context!).takeUnretainedValue().receive(
                UnsafeRawBufferPointer(start: bytes, count: length), from: Endpoint(peer!.pointee), at: now)
        }
        for earlier in file.read() {
            server.describe(slots: earlier.slots, to: earlier.endpoint) { socket.send($0, to: $1) }
        }
    }

    package var summary: String? { "Listening on DSU \(socket.local), for emulators on this machine." }

    package func deliver(_ state: inout OutputState, at now: Seconds) {
        guard state.changedSeats != 0 else { return }
        for seat in 0..<SessionTable.limit where state.changedSeats >> seat & 1 == 1 {
            server.follow(state.seats[seat], at: now) { socket.send($0, to: $1) }
        }
        schedule(at: now)
    }

    private func receive(_ message: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds) {
        let begun = server.subscriptionsBegun
        server.receive(message, from: peer, at: now) { socket.send($0, to: $1) }
        if server.subscriptionsBegun != begun { file.save(server.subscriptions(at: now)) }
        schedule(at: now)
    }

    private func wake() {
        let now = uptime()
        wakeTime = .infinity
        server.advance(to: now) { socket.send($0, to: $1) }
        schedule(at: now)
    }

    /// Most packets move the deadline later, and leave the timer alone: it fires early, and is set again.
    private func schedule(at now: Seconds) {
        let deadline = server.deadline(at: now)
        guard deadline < wakeTime else { return }
        wakeTime = deadline
        timer.watch(timeout: deadline - now)
    }
}
