import Basics
import Glibc
import Measurement
import Posix

extension Section {
    static let pages = Section(name: "pages") { bench, _ in
        guard let other = bench.secondProcessor(for: "sixteen pages") else { return }
        try Processors.pin(to: [other])
        for transport in [Transport.channel, .webSocket] {
            let party = try Party(on: transport, bench)
            let shares = try (0..<bench.plan.runs).map { _ in
                try party.processorShare(during: bench.plan.isQuick ? 0.2 : 2)
            }
            bench.report.figures.append(
                Figure(
                    "pages.processor.\(transport.id)",
                    "Share of one processor, \(Party.size) turning pages on \(transport.name) at 60 Hz",
                    100 * Distribution(shares).median, unit: "%",
                    target: transport.id == Transport.channel.id ? Target(required: 8, goal: 4) : nil))
        }
    }

    static let profileSwitch = Section(name: "switch") { bench, _ in
        guard let other = bench.secondProcessor(for: "a profile switch") else { return }
        try Processors.pin(to: [other])
        let names = ["one", "other"]
        let party = try Party(on: .channel, bench) { server in
            for name in names { _ = try server.ask("profile", "import", largeProfile(named: name, bench)) }
        }
        let slowest = try bench.withUrgentProbe {
            try (0..<2 * bench.plan.runs).map { turn in
                let quiet = try party.slowestFrame()
                return [
                    quiet,
                    try party.slowestFrame(while: party.server.start("profile", "use", names[turn % 2])),
                ]
            }
        }
        let kinds = [("quiet", "without a switch"), ("slowest", "in a switch to a profile of 256 controls")]
        for (index, (id, when)) in kinds.enumerated() {
            bench.report.figures.append(
                Figure(
                    "switch.\(id)", "Slowest frame of \(Party.size) pages \(when)",
                    1000 * Distribution(slowest.map { $0[index] }).median, unit: "ms"))
        }
    }
}

/// Returns the path of a file with as many controls as a profile may have.
private func largeProfile(named name: String, _ bench: Bench) throws -> String {
    let controls = (0..<256).map {
        #"{"id": "\#(name)\#($0)", "label": "Control \#($0)", "action": "KEY_A"}"#
    }
    let profile = #"{"version": 1, "name": "\#(name)", "controls": [\#(controls.joined(separator: ","))]}"#
    let path = bench.workspace.newPath("profile.json")
    try Descriptor(path: path, flags: O_WRONLY | O_CREAT).write(Array(profile.utf8))
    return path
}

/// Pages whose phones sway, and whose frames are spread evenly, so that each wakes the host.
private final class Party {
    static let size = 16
    private static let interval: Seconds = 1.0 / 60 / Double(size)

    let server: Server
    private let players: [FramePlayer]
    private var due: Seconds
    private var sent = 0

    init(on transport: Transport, _ bench: Bench, prepare: (Server) throws -> Void = { _ in }) throws {
        server = try Server(.tiltwire(), on: bench)
        try prepare(server)
        players = try transport.players(Self.size, on: server).compactMap { $0 as? FramePlayer }
        due = uptime()
    }

    /// Nobody waits for an answer, and the output is read once a round, as by a game that polls.
    func processorShare(during span: Seconds) throws -> Double {
        let (start, spentBefore) = (uptime(), try server.child.processorTime())
        while uptime() < start + span { try send() }
        return try (server.child.processorTime() - spentBefore) / (uptime() - start)
    }

    /// The longest wait for an acknowledgement while the command runs, and for a quarter of a second more.
    func slowestFrame(while command: Child? = nil) throws -> Seconds {
        var (slowest, end) = (0.0, uptime() + 0.25)
        for player in players { player.asksEveryTime = true }
        while uptime() < end {
            let (player, start) = try send()
            try player.takeAnswer()
            slowest = max(slowest, uptime() - start)
            if command?.hasEnded == false { end = uptime() + 0.25 }
        }
        try command?.finish()
        return slowest
    }

    /// Returns whose turn it was, and when the frame left.
    @discardableResult
    private func send() throws -> (FramePlayer, Seconds) {
        let index = sent % players.count
        if index == 0 { try server.drain() }
        // Frames that a stall held up are not made up for.
        due = max(due + Self.interval, uptime())
        let packet = try players[index].nextPacket(swayingAt: due, phase: Double(index))
        sent += 1
        sleep(for: max(due - uptime(), 0))
        let start = uptime()
        try players[index].socket.write(packet)
        return (players[index], start)
    }
}
