import Basics
import CEvdev
import CProbe
import Glibc
import Posix

/// A program that turns packets into events. It says "Listening on UDP ADDRESS:PORT" and then "Ready".
struct Program: Sendable {
    /// Takes `uinput` or the path of a FIFO.
    let command: @Sendable (Plan, _ output: String) -> [String]

    static let floor = Program { plan, output in [plan.ownPath, "floor", output] }

    /// Distributions install python-evdev for the system's interpreter.
    static let interpreter = "/usr/bin/python3"
    static let python = Program { _, output in
        [interpreter, "-c", String(cString: embedded_python_host()), output]
    }

    static func tiltwire(_ options: String...) -> Program {
        Program { plan, output in
            [
                plan.tiltwire, "host", "--bind", "127.0.0.1", "--port", "0", "--web-port", "0",
                "--no-discovery",
                "--allow", "127.0.0.1/32", "--output", output,
            ] + options
        }
    }
}

/// A running program, with a data folder of its own and the reading end of its output.
final class Server {
    let child: Child
    let port: UInt16
    let events: Descriptor
    /// `uinput`, or the path of the FIFO.
    let outputName: String
    private let bench: Bench
    private let home: [String: String]

    init(
        _ program: Program, on bench: Bench, output: Output = .fifo, variables: [String: String] = [:]
    ) throws {
        let nodes = EventNodes()
        var fifo: Descriptor?
        if output == .fifo {
            let path = bench.workspace.newPath("events")
            try systemCall { mkfifo(path, 0o600) }
            // Open for writing too, so that neither side waits for the other to open it.
            fifo = try Descriptor(path: path, flags: O_RDWR)
            outputName = path
        } else {
            outputName = "uinput"
        }
        self.bench = bench
        home = ["XDG_DATA_HOME": bench.workspace.newPath("data"), "TILTWIRE_SCOPE": "user"]
        child = try Child(
            program.command(bench.plan, outputName), in: bench.workspace,
            variables: home.merging(variables) { $1 }, processor: bench.processors.main)
        let address = try child.awaitLine("Listening on UDP ").prefix { $0 != " " }
        guard let port = UInt16(address.split(separator: ":").last?.prefix(while: \.isNumber) ?? "") else {
            throw child.failure("named no port")
        }
        self.port = port
        try child.awaitLine("Ready")
        events = try fifo ?? nodes.grabNewMouse()
    }

    /// Runs a `tiltwire` command against this host, and returns what it prints.
    func ask(_ words: String...) throws -> String {
        try Child([bench.plan.tiltwire] + words, in: bench.workspace, variables: home).finish()
    }

    /// Starts such a command, on the processors of the calling thread.
    func start(_ words: String...) throws -> Child {
        try Child([bench.plan.tiltwire] + words, in: bench.workspace, variables: home)
    }

    /// Packet to event, in microseconds.
    @discardableResult
    func time(_ player: some Player) throws -> Double {
        let packet = try player.nextPacket()
        let nanoseconds = probe_time_packet(player.socket.raw, packet, packet.count, events.raw)
        guard nanoseconds >= 0 else {
            throw child.failure("made no event of a packet: \(Errno(Int32(-nanoseconds)))")
        }
        return Double(nanoseconds) / 1000
    }

    /// Takes the reports that are waiting, and returns their number.
    @discardableResult
    func drain() throws -> Int { Int(try checked(probe_drain_reports(events.raw))) }

    /// Takes the events that are waiting, or else the first to come before the deadline.
    func takeEvents(until deadline: Seconds = 0) throws -> [input_event] {
        guard events.wait(for: POLLIN, until: deadline) else { return [] }
        return try events.read(upTo: 128 * MemoryLayout<input_event>.size).withUnsafeBytes {
            Array($0.bindMemory(to: input_event.self))
        }
    }

    /// Sends this many packets for each player, each after the event of the one before.
    func play(_ players: [any Player], packets: Int) throws {
        for _ in 0..<packets {
            for player in players { try time(player) }
        }
    }
}
