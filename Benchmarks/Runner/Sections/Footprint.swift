import Basics
import Measurement

extension Section {
    static let memory = Section(name: "memory") { bench, _ in
        for transport in Transport.all {
            let server = try Server(.tiltwire(), on: bench)
            let players = try transport.players(4, on: server)
            try server.play(players, packets: bench.plan.samples / 5)
            let kibibytes = try server.child.number("VmRSS", in: "status")
            withExtendedLifetime(players) {}
            bench.report.figures.append(
                Figure(
                    "memory.\(transport.id)", "Resident memory, 4 players on \(transport.name)",
                    kibibytes * 1024 / 1e6, unit: "MB", target: Target(required: 25, goal: 18)))
        }
    }

    /// Players come and go first, since a timer that one of them left running is the likely fault.
    static let idle = Section(name: "idle") { bench, _ in
        let server = try Server(.tiltwire(), on: bench)
        for transport in Transport.all {
            let players = try transport.players(1, on: server)
            try server.play(players, packets: 10)
            try players[0].leave()
        }
        // The data channel that was left behind takes 6 s to time out.
        let (settling, span): (Seconds, Seconds) = bench.plan.isQuick ? (0.5, 0.5) : (8, 10)
        sleep(for: settling)
        let before = try server.child.contextSwitches()
        sleep(for: span)
        bench.report.figures.append(
            Figure(
                "idle", "Wake-ups in \(span.fixed(1)) s without a player",
                try server.child.contextSwitches() - before, target: .zero))
    }
}

extension Child {
    fileprivate func number(_ field: String, in file: String) throws(Failure) -> Double {
        let digits = text(of: "/proc/\(pid)/\(file)").field(field)?.prefix(while: \.isNumber)
        guard let value = Double(digits ?? "") else { throw failure("has no \(field) in /proc") }
        return value
    }

    /// Of all its threads. One that wakes must be switched out again, willingly or not.
    fileprivate func contextSwitches() throws -> Double {
        // A process that has died would be the quietest of all, and has no memory.
        _ = try number("VmRSS", in: "status")
        return try entries(of: "/proc/\(pid)/task").reduce(0) { sum, thread in
            try sum + number("voluntary_ctxt_switches", in: "task/\(thread)/status")
                + number("nonvoluntary_ctxt_switches", in: "task/\(thread)/status")
        }
    }
}
