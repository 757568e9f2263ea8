import Measurement

/// A program, and the way that packets reach it.
struct Contender: Sendable {
    var entrant: Entrant
    var program: Program
    var transport = Transport.classic
    /// It would take the processor from the others, so it is stopped except for its own turn.
    var spins = false
    var asksForRealTime = true

    static let floor = Contender(entrant: Entrant("floor", "Floor"), program: .floor, transport: .sessionless)
}

/// One run: contenders that are started afresh and then timed in turn.
final class LatencyRun {
    let servers: [Server]
    /// In microseconds, by contender.
    private(set) var samples: [[Double]] = []
    private let contenders: [Contender]
    private let players: [any Player]
    private var rounds = 0

    init(_ contenders: [Contender], on bench: Bench, output: Output) throws {
        self.contenders = contenders
        servers = try contenders.map {
            try Server($0.program, on: bench, output: output)
        }
        players = try zip(contenders, servers).map { try $0.transport.prepare($1) }.map { try $0() }
        for (contender, server) in zip(contenders, servers) where contender.spins { server.child.pause() }

        let warmUp = min(bench.plan.samples / 5, 200)
        samples = contenders.map { _ in [] }
        for _ in 0..<warmUp { try round() }
        _ = takeSamples()
    }

    /// Later samples start afresh.
    func takeSamples() -> [[Double]] { exchange(&samples, with: contenders.map { _ in [] }) }

    /// Takes one sample of each contender.
    func round() throws {
        for index in visitingOrder(round: rounds, contenders: contenders.count) {
            let (server, player) = (servers[index], players[index])
            if contenders[index].spins {
                // The untimed packet shows that it is spinning again. Its turn comes every round, so no pause
                // is long enough to end its session.
                server.child.resume()
                try server.time(player)
            }
            samples[index].append(try server.time(player))
            if contenders[index].spins { server.child.pause() }
        }
        rounds += 1
    }

    /// A report too many would have stopped every later clock early.
    func checkForStrayReports() throws {
        for server in servers where try server.drain() > 0 {
            throw server.child.failure("wrote more reports than it got packets")
        }
    }
}

extension Bench {
    /// Times the floor and the contenders, and reports them as a lineup. `drive` may take the place of the
    /// plain series of rounds.
    func timeInTurn(
        _ id: String, _ title: String, _ rivals: [Contender], output: Output, probeOn processor: Int32? = nil,
        drive: ((LatencyRun) throws -> Void)? = nil
    ) throws {
        try Processors.pin(to: [processor ?? processors.main])
        let contenders = [.floor] + rivals
        let runs = try (0..<plan.runs).map { _ in
            let run = try LatencyRun(contenders, on: self, output: output)
            if let drive {
                try drive(run)
            } else {
                for _ in 0..<plan.samples { try run.round() }
            }
            try run.checkForStrayReports()
            if rivals[0].asksForRealTime, !run.servers[1].child.hasRealTimeThread {
                report.note("The host did not get real-time priority. 'tiltwire doctor' says why.")
            }
            return run.samples
        }
        report.lineups.append(
            Lineup(id: id, title: title, output: output.name, entrants: contenders.map(\.entrant), runs: runs)
        )
    }

    /// Keeps the probe from waiting behind the host's other threads and commands, where that is allowed.
    func withUrgentProbe<Value>(_ work: () throws -> Value) throws -> Value {
        if Processors.allowRealTime { return try Processors.urgently(work) }
        report.note("The probe had no real-time priority, so its own waits for a processor count as stalls.")
        return try work()
    }

    /// The processor that contenders do not use. Without one, the report says what had to be left out.
    func secondProcessor(for purpose: String) -> Int32? {
        if processors.other == nil {
            report.note("Not measured, for lack of a second processor: \(purpose).")
        }
        return processors.other
    }
}
