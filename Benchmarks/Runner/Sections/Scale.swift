import Measurement

private let players = 16

extension Section {
    static let scale = Section(name: "scale") { bench, _ in
        guard let other = bench.secondProcessor(for: "sixteen players") else { return }
        try Processors.pin(to: [other])
        let floor = try Server(.floor, on: bench)
        let crowd = Crowd(try Transport.sessionless.players(players, on: floor), on: floor)
        bench.report.figures.append(
            Figure(
                "scale.processor.floor", "Share of one processor, the floor at 4000 Hz",
                try processorShare(of: crowd, bench.plan), unit: "%"))
        for transport in [Transport.classic, .webSocket, .dtls] { try compareCrowds(on: transport, bench) }
    }
}

/// In percent, as the median of the runs.
private func processorShare(of crowd: Crowd, _ plan: Plan) throws -> Double {
    Distribution(try (0..<plan.runs).map { _ in try crowd.cost(of: plan.samples) }).median * Crowd.rate * 100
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

    var runs: [[[Double]]] = []
    for _ in 0..<bench.plan.runs {
        var samples: [[Double]] = [[], []]
        while samples.contains(where: { $0.count < bench.plan.samples }) {
            for index in crowds.indices { samples[index] += try crowds[index].play(turn) }
        }
        runs.append(samples)
    }
    let many = crowds[1]
    let share = try processorShare(of: many, bench.plan)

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
            "scale.processor.\(transport.id)", "Share of one processor, \(name) at 250 Hz", share, unit: "%",
            target: Target(required: 10, goal: 10)),
    ]
}
