import Basics
import Engine
import WebServer

/// Decides who may connect, before a byte is read.
struct Gate {
    private static let connectionsPerPeer = 64

    private let isPublic: Bool
    private let log: Log
    private var open: [IPAddress: Int] = [:]
    private var onLink: [Network] = []
    private var lookUps = Throttle(burst: 4, interval: 1)
    private var complaints = Throttle(burst: 3, interval: 30)

    init(isPublic: Bool, log: Log) {
        self.isPublic = isPublic
        self.log = log
    }

    /// Each peer that is let in must `leave`.
    mutating func letIn(_ peer: IPAddress, at now: Seconds) -> Bool {
        let refusal: String
        if !isPublic, !peer.isPrivate, !isOnLink(peer, at: now) {
            refusal = "it is outside the private and local networks. --public admits it"
        } else if open[peer, default: 0] >= Self.connectionsPerPeer {
            refusal = "it already has \(Self.connectionsPerPeer) connections"
        } else {
            open[peer, default: 0] += 1
            return true
        }
        if complaints.admits(at: now) { log.write("Refused a web connection from \(peer): \(refusal).") }
        return false
    }

    mutating func leave(_ peer: IPAddress) { open[peer] = open[peer].flatMap { $0 > 1 ? $0 - 1 : nil } }

    private mutating func isOnLink(_ peer: IPAddress, at now: Seconds) -> Bool {
        if lookUps.admits(at: now) { onLink = Interface.all().map(\.network) }
        return onLink.contains { $0.contains(peer) }
    }
}
