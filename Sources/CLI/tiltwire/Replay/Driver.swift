import Basics
import Connections
import Posix

/// Thrown by a wait that a signal has ended.
struct Interrupted: Error {}

/// Runs a connection on the calling thread, by waiting.
struct Driver {
    /// How long a connection may look for a host that it has lost.
    private static let longestOutage: Seconds = 10

    let connection: any HostConnection
    private let interruptions: Interruptions
    private var lostAt: Seconds?

    init(_ connection: any HostConnection, interruptions: Interruptions) {
        self.connection = connection
        self.interruptions = interruptions
    }

    /// Keeps the connection going until the deadline, or until it is as `isDone` wants it.
    mutating func run(
        until deadline: Seconds = .infinity, isDone: (any HostConnection) -> Bool = { _ in false }
    )
        throws
    {
        let alarm = interruptions.descriptor.raw
        while !isDone(connection) {
            let ready = waitForAny(
                of: connection.sockets + [alarm], until: min(deadline, connection.deadline))
            if ready.contains(alarm) { throw Interrupted() }
            // Looking before and after finds an outage that ends with the first datagram.
            try followStatus()
            connection.advance(at: uptime())
            try followStatus()
            if uptime() >= deadline { return }
        }
    }

    /// Returns once the host has taken all that was sent, or the session is lost.
    mutating func settle() throws {
        connection.askForReceipt(at: uptime())
        try run { $0.isSettled || $0.status == .interrupted }
    }

    /// No signal cuts this short, since the connection bounds it.
    func sayGoodbye() {
        connection.leave(at: uptime())
        while !connection.status.isFinal {
            _ = waitForAny(of: connection.sockets, until: connection.deadline)
            connection.advance(at: uptime())
        }
    }

    private mutating func followStatus() throws {
        switch (connection.status, lostAt) {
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
