import Measurement

extension Contender {
    static let classic = Contender(
        entrant: Entrant(
            "classic", "Tiltwire, classic UDP",
            targets: [.p50: Target(required: 1.3, goal: 1.1), .p99: Target(required: 1.6, goal: 1.2)]),
        program: .tiltwire())

    static let busyPoll = Contender(
        entrant: Entrant(
            "busy-poll", "Tiltwire, --busy-poll", targets: [.p50: Target(required: 0.6, goal: 0.3)]),
        program: .tiltwire("--busy-poll"), spins: true)

    static func webSocket(named name: String) -> Contender {
        Contender(
            entrant: Entrant("websocket", name, targets: [.p50: Target(required: 2.5, goal: 1.7)]),
            program: .tiltwire(), transport: .webSocket)
    }

    static let dtls = Contender(
        entrant: Entrant("dtls", "Tiltwire, DTLS", targets: [.p50: Target(required: 1.8, goal: 1.5)]),
        program: .tiltwire(), transport: .dtls)

    static let python = Contender(entrant: Entrant("python", "Python with python-evdev"), program: .python)
}

extension Section {
    static let latency = Section(name: "latency", outputs: Output.allCases) { bench, output in
        var contenders = [Contender.classic, .webSocket(named: "Tiltwire, WebSocket"), .dtls]
        let search = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('evdev'))"
        if (try? Child([Program.interpreter, "-c", search], in: bench.workspace).finish()) != nil {
            contenders.append(.python)
        } else {
            bench.report.note("The Python host was left out. Install python3-evdev to have it.")
        }
        try bench.timeInTurn("latency", "Packet to event on one processor", contenders, output: output)
    }

    static let busyPoll = Section(name: "busy-poll", outputs: Output.allCases) { bench, output in
        guard let other = bench.secondProcessor(for: "busy polling") else { return }
        try bench.timeInTurn(
            "busy-poll", "Across two processors", [.busyPoll], output: output, probeOn: other)
    }
}
