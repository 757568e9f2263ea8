import Basics
import CEvdev
import Glibc
import Measurement
import Posix
import Wire

private let players = 16
private let totalRate = 250.0 * Double(players)

extension Section {
    static let scale = Section(name: "scale") { bench, _ in
        guard let other = bench.secondProcessor(for: "sixteen players") else { return }
        try Processors.pin(to: [other])
        for transport in Transport.all { try compareCrowds(on: transport, bench) }
    }
}

private func compareCrowds(on transport: Transport, _ bench: Bench) throws {
    // A classic client can move a stick only by tilting.
    let profile = transport.id == Transport.classic.id ? "wheel" : "gamepad"
    let servers = try (0..<2).map { _ in try Server(.tiltwire("--profile", profile), on: bench) }
    let openers = try zip([1, players], servers).map { count, server in
        try (0..<count).map { _ in try transport.prepare(server) }
    }
    let crowds = try zip(servers, openers).map { server, openers in
        Crowd(try openers.map { try $0() }, on: server)
    }
    // Short turns give both the same spells of the machine, and keep the sessions of the one that waits alive.
    let turn = 12 * players
    for crowd in crowds { _ = try crowd.play(turn) }

    let (many, spentBefore) = (crowds[1], try servers[1].child.processorTime())
    var runs: [[[Double]]] = []
    for _ in 0..<bench.plan.runs {
        var samples: [[Double]] = [[], []]
        while samples.contains(where: { $0.count < bench.plan.samples }) {
            for index in crowds.indices { samples[index] += try crowds[index].play(turn) }
        }
        runs.append(samples)
    }
    let span = Double(runs.map { $0[1].count }.reduce(0, +)) / totalRate
    let share = try (servers[1].child.processorTime() - spentBefore) / span

    let name = "16 players on \(transport.name)"
    let entrants = [
        Entrant("one", "1 player at 4000 Hz"),
        Entrant("sixteen", name, targets: [.p99: Target(required: 1.5, goal: 1.5)]),
    ]
    bench.report.lineups.append(
        Lineup(
            id: "scale.\(transport.id)", title: "Gamepads on \(transport.name), 4000 packets a second in all",
            output: Output.fifo.name, entrants: entrants, runs: runs))
    bench.report.figures += [
        Figure(
            "scale.edges.\(transport.id)", "Edges lost or doubled of \(many.edgesSent), \(name)",
            Double(abs(many.edgesSent - many.edgesSeen)), target: .zero),
        Figure(
            "scale.processor.\(transport.id)", "Share of one processor, \(name) at 250 Hz", share * 100,
            unit: "%",
            target: Target(required: 10, goal: 10)),
    ]
}

/// Players who take turns at a steady rate. Each frame moves a stick, and every tenth presses or releases A.
private final class Crowd {
    /// Positions in the gamepad profile.
    private static let button: UInt8 = 0
    private static let stick: UInt8 = 17

    private(set) var edgesSent = 0
    private(set) var edgesSeen = 0
    private let members: [any Player]
    private let server: Server
    private var sent = 0

    init(_ members: [any Player], on server: Server) {
        self.members = members
        self.server = server
    }

    /// Returns each frame's packet to event, in microseconds. On a busy machine it stops early, before the other
    /// crowd's sessions lapse.
    func play(_ frames: Int) throws -> [Double] {
        let begun = uptime()
        var times: [Double] = []
        for index in 0..<frames where uptime() < begun + 0.15 || index == 0 {
            let player = members[sent % members.count]
            let packet = try nextPacket(of: player, step: sent / members.count)
            sent += 1
            while uptime() < begun + Double(index) / totalRate {}

            let start = uptime()
            try player.socket.write(packet)
            let events = try server.takeEvents(until: start + 10)
            let elapsed = uptime() - start
            guard !events.isEmpty else { throw server.child.failure("made no event of a frame") }

            try (player as? FramePlayer)?.takeAnswer()
            edgesSeen += try (events + server.takeEvents()).count { $0.type == EV_KEY }
            times.append(elapsed * 1e6)
        }
        return times
    }

    private func nextPacket(of player: any Player, step: Int) throws -> [UInt8] {
        let isDown = (step / 10).isMultiple(of: 2)
        let edges = step.isMultiple(of: 10) ? [Frame.Edge(control: Self.button, isDown: isDown)] : []
        edgesSent += edges.count
        guard let player = player as? FramePlayer else {
            let tilt = ClassicPacket.rotation(roll: 0.05 * Double(step % 10 + 1), pitch: 0, yaw: 0)
            return (edges.isEmpty ? tilt : .button(ClassicButton.allCases[0], down: isDown)).bytes
        }
        let axis = Frame.Axis(control: Self.stick, x: step.isMultiple(of: 2) ? 20000 : -20000, y: 0)
        return try player.nextPacket(axes: [axis], held: isDown ? [Self.button] : [], edges: edges)
    }
}

extension Child {
    /// Of all its threads, in the kernel too.
    fileprivate func processorTime() throws(Failure) -> Seconds {
        var (clock, time) = (clockid_t(), timespec())
        guard clock_getcpuclockid(pid, &clock) == 0, clock_gettime(clock, &time) == 0 else {
            throw failure("has no processor clock")
        }
        return Seconds(time.tv_sec) + Seconds(time.tv_nsec) / 1e9
    }
}
