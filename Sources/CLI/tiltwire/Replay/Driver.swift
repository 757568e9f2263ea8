import Basics
import Connections
import Posix

/// Thrown by a wait that a signal has ended.
struct Interrupted: Error {}

/// Runs a link on the calling thread, by waiting.
struct Driver {
    /// How long a link may look for a host that it has lost.
    private static let longestOutage: Seconds = 10

    let link: any HostConnection
    private let interruptions: Interruptions
    private var lostAt: Seconds?

    init(_ link: any HostConnection, interruptions: Interruptions) {
        self.link = link
        self.interruptions = interruptions
    }

    /// Keeps the link going until the deadline, or until it is as `isDone` wants it.
    mutating func run(
        until deadline: Seconds = .infinity, isDone: (any HostConnection) -> Bool = { _ in false }
    )
        throws
    {
        let alarm = interruptions.descriptor.raw
        while !isDone(link) {
            let ready = waitForAny(of: link.sockets + [alarm], until: min(deadline, link.deadline))
            if ready.contains(alarm) { throw Interrupted() }
            // Looking before and after finds an outage that ends with the first datagram.
            try followStatus()
            link.advance(at: uptime())
            try followStatus()
            if uptime() >= deadline { return }
        }
    }

    /// Returns once the host has taken all that was sent, or the session is lost.
    mutating func settle() throws {
        link.askForReceipt(at: uptime())
        try run { $0.isSettled || $0.status == .interrupted }
    }

    /// No signal cuts this short, since the link bounds it.
    func sayGoodbye() {
        link.leave(at: uptime())
        while !link.status.isFinal {
            _ = waitForAny(of: link.sockets, until: link.deadline)
            link.advance(at: uptime())
        }
    }

    private mutating func followStatus() throws {
        switch (link.status, lostAt) {
        case (.failed(let failure), _):
            throw failure
        case (.interrupted, nil):
            lostAt = uptime()
            Console.messages.print("Lost the host; rows are skipped until it is back.")
        case (.interrupted, let since?) where uptime() > since + Self.longestOutage:
            throw Failure(.unreachable, "The host stopped answering. Check that it still runs.")
        case (.connected(let host), _?):
            lostAt = nil
            Console.messages.print("Connected to \(host) again.")
        default:
            break
        }
    }
}
