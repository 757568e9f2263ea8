import Basics
import EventLoop
import Sessions

/// Counts drops, and logs them and the players' comings and goings at a bounded rate.
struct SessionLog {
    private struct Tally {
        let cause: Drop
        var count = 0
        /// Each cause has its own, so that junk cannot hide a refusal.
        var throttle = Throttle(burst: 3, interval: 30)
    }

    private let log: Log
    private var tallies = Drop.allCases.map { Tally(cause: $0) }
    private var comingsAndGoings = Throttle(burst: 8 * SessionTable.limit, interval: 0.5)

    init(log: Log) { self.log = log }

    var drops: [String: Int] {
        Dictionary(uniqueKeysWithValues: tallies.map { ($0.cause.rawValue, $0.count) })
    }

    @inline(never)
    mutating func record(_ drop: Drop, from sender: Sender, at now: Seconds) {
        guard let index = tallies.firstIndex(where: { $0.cause == drop }) else { return }
        tallies[index].count += 1
        // Old frames are what a lossy network normally delivers.
        guard drop != .outdated, tallies[index].throttle.admits(at: now) else { return }
        let total = tallies[index].count
        log.write(Self.describe(drop, from: sender) + (total > 1 ? " (\(total) so far)" : ""))
    }

    mutating func announce(_ notice: SessionTable.Notice, at now: Seconds) {
        guard comingsAndGoings.admits(at: now) else { return }
        let sender = notice.session.sender
        let who = notice.name.map { "\($0.quoted) at \(sender.endpoint)" } ?? "\(sender.endpoint)"
        let what =
            switch notice.ending {
            case nil:
                "connected (\(sender.transport)\(notice.session.virtualGamepad.map { ", gamepad \($0)" } ?? ""))"
            case .goodbye: "left: it said goodbye"
            case .silence: "left: it timed out"
            case .connectionClosed: "left: its connection closed"
            case .revoked: "left: its right to control was revoked"
            case .replaced: "left: it started over"
            case .hostStopped: "left: the host stopped"
            }
        log.write("Player \(notice.session.player), \(who), \(what).")
    }

    private static func describe(_ drop: Drop, from sender: Sender) -> String {
        let peer = sender.endpoint
        return switch drop {
        case .notAllowed where sender.transport == .classic:
            "Refused \(peer): the classic protocol is closed to it. To admit it, add --allow \(Network(peer.address))"
        case .notAllowed: "Refused \(peer): its device lacks the control right."
        case .hostFull: "Refused \(peer): the host is full, with \(SessionTable.limit) sessions."
        case .wrongLength: "Dropped a packet from \(peer): wrong length."
        case .unknownType: "Dropped a packet from \(peer): unknown type."
        case .unknownButton: "Dropped a packet from \(peer): unknown button."
        case .badNumber: "Dropped a packet from \(peer): a number in it is not finite, or absurd."
        case .notAuthentic: "Dropped a packet from \(peer): it is forged, repeated, or of no connection."
        case .late: "Dropped a packet from \(peer): it was on its way for too long."
        case .noSession, .outdated: "Dropped a packet from \(peer): it belongs to no session."
        }
    }
}
