import Basics
import DSUProtocol
import EventLoop
import Events
import Glibc
import Posix

/// Keeps the emulators' sockets for the next host, since Cemu would never ask that one by itself. Each line has an
/// address, a port and the slots' bits. It is only a hint, so faults are passed over. It belongs to the loop.
final class SubscriptionFile: @unchecked Sendable {
    private let path: String
    private let host: HostContext
    private var isWriting = false
    private var unwritten: [Subscription]?

    init(path: String, host: HostContext) { (self.path, self.host) = (path, host) }

    /// It waits for the disk, so it is for the start.
    func read() -> [Subscription] {
        let bytes = (try? Descriptor(path: path, flags: O_RDONLY | O_NONBLOCK).readToEnd(limit: 4096)) ?? []
        return String(decoding: bytes, as: UTF8.self).split(separator: "\n").compactMap { line in
            let words = line.split(separator: " ").map(String.init)
            guard words.count == 3, let address = IPAddress(words[0]), address.isLoopback,
                let port = UInt16(words[1]),
                let slots = UInt8(words[2])
            else { return nil }
            return Subscription(Endpoint(address, port: port), slots: slots)
        }
    }

    func save(_ subscriptions: [Subscription]) {
        guard !isWriting else {
            unwritten = subscriptions
            return
        }
        isWriting = host.workers.submit { [self] in
            let text = subscriptions.map { "\($0.endpoint.address) \($0.endpoint.port) \($0.slots)\n" }
                .joined()
            try? Descriptor(path: path, flags: O_WRONLY | O_CREAT | O_TRUNC).write(Array(text.utf8))
            host.loop.post { [self] in
                isWriting = false
                if let next = unwritten.take() { save(next) }
            }
        }
    }
}
