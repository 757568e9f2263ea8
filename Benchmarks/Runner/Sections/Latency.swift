import Measurement

extension Contender {
    static let classic = Contender(
        entrant: Entrant(
            "classic", "Tiltwire, classic UDP",
            targets: [.p50: Target(required: 1.2, goal: 1.05), .p99: Target(required: 1.6, goal: 1.2)]),
        program: .tiltwire())

    static let busyPoll = Contender(
        entrant: Entrant(
            "busy-poll", "Tiltwire, --busy-poll", targets: [.p50: Target(required: 0.6, goal: 0.3)]),
        program: .tiltwire("--busy-poll"), spins: true, asksForRealTime: false)

    static let webSocket = Contender(
        entrant: Entrant(
            "websocket", "Tiltwire, WebSocket", targets: [.p50: Target(required: 2.5, goal: 1.7)]),
        program: .tiltwire(), transport: .webSocket)

    static let dtls = Contender(
        entrant: Entrant("dtls", "Tiltwire, DTLS", targets: [.p50: Target(required: 1.8, goal: 1.5)]),
        program: .tiltwire(), transport: .dtls)

    static let channel = Contender(
        entrant: Entrant("webrtc", "Tiltwire, data channel", targets: [.p50: Target(required: 2, goal: 1.5)]),
        program: .tiltwire(), transport: .channel)

    static let python = Contender(entrant: Entrant("python", "Python with python-evdev"), program: .python)

    func renamed(_ name: String, suffix: String = "", targets: [Percentile: Target] = [:]) -> Contender {
        var copy = self
        copy.entrant = Entrant(entrant.id + suffix, name, targets: targets)
        return copy
    }

    /// Targets are for the host as it ships, so this has none.
    var withoutRealTime: Contender {
        var copy = renamed("\(entrant.name), --no-realtime", suffix: ".no-realtime")
        copy.program = .tiltwire("--no-realtime")
        copy.asksForRealTime = false
        return copy
    }
}

extension Section {
    static let latency = Section(name: "latency", outputs: Output.allCases) { bench, output in
        try bench.timeInTurn(
            "latency", "Packet to event on one processor", transports + bench.pythonHost(), output: output)
    }

    /// As many contenders as above, so that the ratios compare.
    static let normalPriority = Section(name: "no-realtime") { bench, output in
        try bench.timeInTurn(
            "no-realtime", "Packet to event on one processor, at normal priority",
            transports.map(\.withoutRealTime) + bench.pythonHost(), output: output)
    }

    static let across = Section(name: "across") { bench, output in
        guard let other = bench.secondProcessor(for: "a reader on another processor") else { return }
        let contenders = transports.map { $0.renamed($0.entrant.name) }
        try bench.timeInTurn(
            "across", "With the reader on another processor", contenders, output: output, probeOn: other)
    }

    static let busyPoll = Section(name: "busy-poll", outputs: Output.allCases) { bench, output in
        guard let other = bench.secondProcessor(for: "busy polling") else { return }
        try bench.timeInTurn(
            "busy-poll", "Across two processors", [.busyPoll], output: output, probeOn: other)
    }

    private static let transports = [Contender.classic, .webSocket, .dtls, .channel]
}

extension Bench {
    fileprivate func pythonHost() -> [Contender] {
        let search = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('evdev'))"
        if (try? Child([Program.interpreter, "-c", search], in: workspace).finish()) != nil {
            return [.python]
        }
        report.note("The Python host was left out. Install python3-evdev to have it.")
        return []
    }
}
