import Basics
import Posix
import Relay

/// Keeps one relay connected, on a thread of its own, and lends the connection to commands.
final class KeptConnection: Sendable {
    /// The protocol's own keep-alive gets no answer, so it could not show a silent death. This asks instead.
    private static let checkInterval: Seconds = 5
    private static let retryDelays: ClosedRange<Seconds> = 0.25...8
    private static let loanWait: Seconds = 0.25

    private struct Shared {
        var state = LinkState.connecting
        var connection: DaemonConnection?
        var isLent = false
        var isStopped = false
        var retriesNow = false
    }

    let target: RelayTarget
    private let shared = Monitor(Shared())
    private let log: @Sendable (String) -> Void
    private let onChange: @Sendable () -> Void

    init(
        to target: RelayTarget, log: @escaping @Sendable (String) -> Void,
        onChange: @escaping @Sendable () -> Void
    ) throws {
        self.target = target
        self.log = log
        self.onChange = onChange
        try spawnThread(named: "relay") { self.keep() }
    }

    var state: LinkState { shared.update { $0.state } }

    /// A command that is under way still gets its answer.
    func stop() {
        shared.update {
            $0.isStopped = true
            if !$0.isLent { $0.connection?.hangUp() }
        }
    }

    /// Cuts the back-off short. False if there was none.
    func retryNow() -> Bool {
        shared.update {
            guard case .failed = $0.state else { return false }
            ($0.state, $0.retriesNow) = (.connecting, true)
            return true
        }
    }

    /// Nil if there is no connection, or if it is not free soon.
    func borrow<Value>(
        until deadline: Seconds = uptime() + loanWait, _ body: (DaemonConnection) throws -> Value
    ) rethrows -> Value? {
        let loan = shared.wait(until: deadline) { shared -> DaemonConnection?? in
            guard let connection = shared.connection, !shared.isStopped else { return .some(nil) }
            guard !shared.isLent else { return nil }
            shared.isLent = true
            return connection
        }
        guard let connection = loan ?? nil else { return nil }
        defer {
            shared.update {
                $0.isLent = false
                if $0.isStopped || connection.failure != nil { connection.hangUp() }
            }
        }
        return try body(connection)
    }

    private func keep() {
        var delay = Self.retryDelays.lowerBound
        var logged: Failure?
        while !shared.update({ $0.isStopped }) {
            do throws(Failure) {
                let connection = try DaemonConnection(to: target.daemon, uid: target.uid, progress: report)
                shared.update { $0.connection = connection }
                report(.ready)
                log("\(target.label) is connected.")
                logged = nil
                let since = uptime()
                defer {
                    shared.update { $0.connection = nil }
                    // A peer that accepts and then drops us has not earned a quick retry.
                    if uptime() - since > Self.checkInterval { delay = Self.retryDelays.lowerBound }
                }
                try watch(connection)
            } catch {
                report(.failed(.noConnection(error)))
                if error != logged { log("\(target.label) is not connected, and will be retried. \(error)") }
                logged = error
            }
            _ = shared.wait(until: uptime() + delay) { $0.isStopped || $0.retriesNow ? true : nil }
            shared.update { $0.retriesNow = false }
            delay = min(delay * 2, Self.retryDelays.upperBound)
        }
    }

    /// Returns when stopped, and throws when the connection is lost.
    private func watch(_ connection: DaemonConnection) throws(Failure) {
        var nextCheck = uptime() + Self.checkInterval
        var announced = target.recordedCooldown
        while true {
            connection.waitForNews(until: nextCheck)
            var reading: ChannelReading?
            let health = borrow(until: .infinity) { connection -> Result<Void, Failure> in
                connection.listen()
                if let opened = connection.takeOpening(of: target.channel) {
                    reading = ChannelReading(asked: 0, isClosed: false, opened: opened)
                } else if uptime() >= nextCheck {
                    reading = try? connection.read(channel: target.channel, until: uptime() + Link.patience)
                    nextCheck = uptime() + Self.checkInterval
                }
                return connection.failure.map(Result.failure) ?? .success(())
            }
            guard let health, !shared.update({ $0.isStopped }) else { return }
            try health.get()
            guard let reading else { continue }
            target.note(reading)
            // Also tells of a cooldown that another process began.
            let cooldown = target.recordedCooldown
            if cooldown != announced, cooldown.ends > uptime() { onChange() }
            announced = cooldown
        }
    }

    /// Retries in the background leave the failure standing, so that its cause stays on the screen.
    private func report(_ state: LinkState) {
        let changed = shared.update { shared in
            switch (shared.state, state) {
            case (.failed, .connecting), (.failed, .authenticating), (.failed, .identifying):
                return false
            default:
                defer { shared.state = state }
                return shared.state != state && !shared.isStopped
            }
        }
        if changed { onChange() }
    }
}
