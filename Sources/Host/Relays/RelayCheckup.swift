import Basics
import Posix
import Store
import Tinkerforge

/// Whether a saved relay could be pulsed, found out without switching it or recording anything.
package enum RelayCheckup: Sendable {
    case ready
    /// Closed, with no timer to open it.
    case heldClosed
    case secretUnwanted
    /// None of its addresses was admitted.
    case notContacted
    case failed(Failure)

    package static let timeLimit = DaemonConnection.timeLimit

    /// The channels of one bricklet, by name. They share a connection, since a network extension takes few.
    package static func of(
        channels: [SavedRelay], admitting isAdmitted: (IPAddress) -> Bool
    ) -> [String: RelayCheckup] {
        let limit = uptime() + timeLimit
        var shared: Result<DaemonConnection, any Error>?
        var results: [String: RelayCheckup] = [:]
        for saved in channels {
            do {
                let target = try RelayTarget(saved)
                let connection =
                    shared
                    ?? Result {
                        try DaemonConnection(
                            to: target.daemon, uid: target.uid, limit: limit, admitting: isAdmitted)
                    }
                shared = connection
                let reading = try connection.get().read(channel: target.channel, until: limit)
                try CooldownRecord.check(for: target)
                results[saved.name] = reading.isClosed && reading.timerMs == 0 ? .heldClosed : .ready
            } catch {
                results[saved.name] = RelayCheckup(
                    Failure(wrapping: error), host: saved.host, port: saved.port)
            }
        }
        return results
    }

    package init(_ failure: Failure, host: String, port: Int) {
        let address = HostAndPort(host: host, port: UInt16(clamping: port))
        self =
            failure == DaemonFault.secretUnwanted.failure(at: address)
            ? .secretUnwanted : failure.code == .declined ? .notContacted : .failed(failure)
    }
}
