import Basics
import Motion
import Wire

/// What a client's sensors report at one moment. Every number is finite.
package struct SensorReading: Equatable, Sendable {
    package var attitude: Attitude
    /// The sensor's, from any start.
    package var time: Seconds
    /// Radians per second.
    package var rates: SIMD3<Double>?
    /// With gravity, in g.
    package var acceleration: SIMD3<Double>?

    package init(
        _ attitude: Attitude, at time: Seconds, rates: SIMD3<Double>? = nil,
        acceleration: SIMD3<Double>? = nil
    ) {
        self.attitude = attitude
        self.time = time
        self.rates = rates
        self.acceleration = acceleration
    }
}

package enum ConnectionStatus: Equatable, Sendable {
    /// It has had no session yet. The address is the one tried last.
    case connecting(Endpoint)
    case connected(Endpoint)
    /// It has lost its session, and tries for another.
    case interrupted
    case failed(Failure)
    /// The goodbye is over.
    case closed

    package var isFinal: Bool {
        switch self {
        case .failed, .closed: true
        case .connecting, .connected, .interrupted: false
        }
    }
}

/// A client's way to a host, in either protocol. No call blocks: the owner calls `advance` whenever one of
/// the sockets is readable or the deadline has come. Times are readings of `uptime()`.
package protocol HostConnection: AnyObject {
    var status: ConnectionStatus { get }
    var sockets: [Int32] { get }
    var deadline: Seconds { get }
    var roundTrip: Seconds? { get }
    /// The host's newest, in the present session.
    var acknowledgement: Acknowledgement? { get }
    /// The key that the host has taken, if the protocol has keys.
    var acceptance: Acceptance? { get }
    /// Whether the host has taken all that was sent before the last `askForReceipt`.
    var isSettled: Bool { get }

    func advance(at now: Seconds)
    func move(_ reading: SensorReading, at now: Seconds)
    func set(_ button: ClassicButton, isDown: Bool, at now: Seconds)
    func recentre(at now: Seconds)
    func askForReceipt(at now: Seconds)
    /// Begins the goodbye, which ends within a bounded time in a final status.
    func leave(at now: Seconds)
}

package struct Acceptance: Equatable, Sendable {
    package let key: [UInt8]
    package let host: Endpoint

    package init(key: [UInt8], host: Endpoint) {
        self.key = key
        self.host = host
    }
}

/// How many datagrams a connection reads from a socket in one go, so that a flood cannot hold up its timers.
let readsPerTurn = 64
