import Commands
import Store

/// The running host's relays.
package final class RelayService: Sendable {
    package init(
        database: Database, log: @escaping @Sendable (String) -> Void,
        onChange: @escaping @Sendable () -> Void
    ) {}

    package var commands: [Command] { [] }

    /// Opens the connections that are to be kept, without waiting for them.
    package func start() throws {}
}
