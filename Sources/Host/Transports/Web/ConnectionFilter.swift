import Access
import Basics
import EventLoop
import Posix

/// Decides who may connect, before a byte is read.
struct ConnectionFilter {
    private static let connectionsPerPeer = 64

    private let log: Log
    private var open: [IPAddress: Int] = [:]
    private var peerFilter: PeerFilter
    private var complaints = Throttle(burst: 3, interval: 30)

    init(isPublic: Bool, log: Log) {
        peerFilter = PeerFilter(isPublic: isPublic)
        self.log = log
    }

    /// Each peer that is let in must `leave`.
    mutating func letIn(_ peer: IPAddress, at now: Seconds) -> Bool {
        let refusal: String
        if !peerFilter.contains(peer, at: now) {
            refusal = PeerFilter.refusal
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
}
