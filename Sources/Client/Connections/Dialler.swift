import Basics
import DTLS

/// Tries one credential at each of a host's addresses in turn, for as long as it is kept. An address that is
/// slow to answer stays in the race while the next is tried.
struct Dialler {
    private static let nextAddressDelay: Seconds = 0.25

    enum Outcome {
        case opened(Channel)
        case refused
    }

    /// The address tried last.
    private(set) var address: Endpoint
    private(set) var deadline: Seconds = 0
    /// Why the last attempt could not even begin.
    private(set) var obstacle: (any Error)?
    private let credential: Credential
    private var waiting: [Endpoint]
    private var attempts: [Channel] = []
    private var nextAttempt: Seconds = 0

    init(_ addresses: [Endpoint], proving credential: Credential) {
        self.credential = credential
        waiting = addresses
        address = addresses[0]
    }

    var sockets: [Int32] { attempts.map(\.path.socket.raw) }

    mutating func advance(at now: Seconds) -> Outcome? {
        var isRefused = false
        for attempt in attempts {
            _ = attempt.receive()
            if attempt.state == .open { return .opened(attempt) }
            guard attempt.state != .handshaking else { continue }
            isRefused = isRefused || attempt.state == .refused
            attempts.removeAll { $0 === attempt }
            waiting.append(attempt.path.peer)
        }
        if now >= nextAttempt, !waiting.isEmpty { dialNext(at: now) }
        deadline = attempts.map { now + $0.timeout }.reduce(waiting.isEmpty ? .infinity : nextAttempt, min)
        return isRefused ? .refused : nil
    }

    private mutating func dialNext(at now: Seconds) {
        address = waiting.removeFirst()
        nextAttempt = now + Self.nextAddressDelay
        do {
            attempts.append(try Channel(to: address, proving: credential))
            obstacle = nil
        } catch {
            obstacle = error
            waiting.append(address)
        }
    }
}
