import Arguments
import Basics
import CEvdev
import Connections
import Measurement
import Motion
import Posix
import Wire

let trialCommand = Subcommand(
    "trial", "Measure one path while packets are being lost. The benchmark starts this itself",
    operands: ["classic|websocket|dtls|pairing", "PERCENT"],
    options: Plan.options.filter { ["--quick", "--tiltwire"].contains($0.name) } + Presentation.options,
    examples: ["tiltwire-bench trial dtls 30"]
) { invocation in
    guard let trial = LossTrial(rawValue: invocation.operands[0]), let percent = Int(invocation.operands[1]),
        (0...50).contains(percent)
    else {
        throw Failure(.badArguments, "Name classic, websocket, dtls or pairing, and a loss from 0 to 50.")
    }
    let plan = try Plan(invocation)
    let presentation = try Presentation(invocation)
    let bench = try Bench(plan)
    do {
        try trial.run(losing: percent, on: bench)
    } catch let failure as Failure where failure.code == .unsupported {
        bench.report.note("The cells for \(percent)% loss are unmeasured. \(failure.message)")
    }
    try presentation.present(bench.report)
}

/// One client and one host, with packets lost between them.
enum LossTrial: String {
    case classic, websocket, dtls, pairing

    /// A press and its release each take a beat, so a button has its turn every 2.4 s.
    private static let beat: Seconds = 0.075
    private static let sampleInterval: Seconds = 1.0 / 60
    /// What the buttons press in the classic profile.
    private static let keys: [Int32] = [
        BTN_LEFT, BTN_RIGHT, KEY_LEFT, KEY_RIGHT, KEY_DOWN, KEY_UP, KEY_I, KEY_J, KEY_A, KEY_B, KEY_C, KEY_D,
        KEY_E, KEY_F, KEY_G, KEY_H,
    ]

    func run(losing percent: Int, on bench: Bench) throws {
        let network = try percent == 0 ? nil : LossyNetwork(enteringFrom: bench.workspace)
        let server = try Server(.tiltwire("--profile", "classic"), on: bench)
        let transport: Transport
        let dial: () throws -> any HostConnection
        switch self {
        case .pairing:
            try network?.drop(percent: percent)
            return try timePairing(with: server, losing: percent, on: bench)
        case .classic:
            let address = Endpoint(.loopback, port: server.port)
            transport = .classic
            dial = { ClassicConnection(to: [address], named: "\(address)", at: uptime()) }
        case .websocket:
            transport = .webSocket
            dial = { try PageConnection(Invitation(from: server)) }
        case .dtls:
            transport = .dtls
            dial = { try NativeConnection(Invitation(from: server).route, at: uptime()) }
        }
        let connection = try dial()
        try connection.connect()
        try network?.drop(percent: percent)
        let taps = bench.plan.isQuick ? 16 : 200
        let ledger = try tap(taps, over: connection, to: server, redial: dial)

        func add(_ id: String, _ table: String, _ value: Double, unit: String = "", target: Target? = nil) {
            let cell = Figure.Cell(table: table, row: transport.name, column: "\(percent)% loss each way")
            bench.report.figures.append(
                Figure(
                    "loss.\(id).\(rawValue).\(percent)", "\(table), \(cell.row), \(percent)% loss", value,
                    unit: unit, target: target, cell: cell))
        }
        add("taps", "Taps lost of \(taps)", Double(ledger.lost), target: self == .dtls ? .zero : nil)
        add(
            "unseen", "Taps of \(taps) that a 60 Hz poller missed", Double(ledger.unseen),
            target: self == .dtls ? .zero : nil)
        guard !ledger.delays.isEmpty else { return }
        add(
            "delay", "p99 delay of the presses that arrived", Distribution(ledger.delays)[99] * 1000,
            unit: "ms")
    }

    /// Plays as a person does, by the clock and whether or not the connection is up.
    private func tap(
        _ taps: Int, over first: any HostConnection, to server: Server,
        redial: () throws -> any HostConnection
    ) throws -> TapLedger {
        var (connection, ledger, edges, samples) = (first, TapLedger(), 0, 0)
        let start = uptime()
        var end = Seconds.infinity
        while uptime() < end, edges < 2 * taps || ledger.lost > 0 {
            let nextSample = start + Double(samples) * Self.sampleInterval
            let nextEdge = edges < 2 * taps ? start + Double(edges + 1) * Self.beat : .infinity
            _ = waitForAny(
                of: connection.sockets + [server.events.raw],
                until: min(nextSample, nextEdge, connection.deadline))
            for event in try server.takeEvents() where event.type == EV_KEY {
                ledger.observe(Int(event.code), isDown: event.value != 0, at: uptime())
            }
            if connection.status.isFinal { connection = try redial() }
            let now = uptime()
            connection.advance(at: now)
            if now >= nextSample {
                connection.move(
                    SensorReading(Attitude.sweep[samples % Attitude.sweep.count], at: now - start), at: now)
                samples += 1
            }
            if now >= nextEdge {
                let (button, isDown) = (ClassicButton.allCases[edges / 2 % 16], edges.isMultiple(of: 2))
                if isDown { ledger.press(Int(Self.keys[button.index]), at: uptime()) }
                connection.set(button, isDown: isDown, at: now)
                edges += 1
                if edges == 2 * taps { end = now + Frame.timeout }
            }
        }
        return ledger
    }

    /// An attempt that fails counts with the time that it took to give up.
    private func timePairing(with server: Server, losing percent: Int, on bench: Bench) throws {
        let end = uptime() + 30
        var times: [Seconds] = []
        repeat {
            let route = try Invitation(from: server).route
            let start = uptime()
            let connection = NativeConnection(route, at: start)
            try? connection.connect()
            times.append(uptime() - start)
            connection.hangUp()
        } while times.count < (bench.plan.isQuick ? 2 : 60) && uptime() < end
        bench.report.figures.append(
            Figure(
                "loss.pairing.\(percent)", "Pairing over DTLS at \(percent)% loss, p95 of \(times.count)",
                Distribution(times)[95] * 1000, unit: "ms", target: Target(required: 2000, goal: 2000)))
    }
}
