import Basics

/// One run of the benchmark, as it is saved. Readers ignore fields that they do not know and match entries by
/// `id`, so new measurements need no new format. A field that is added must be optional.
package struct Report: Codable, Equatable, Sendable {
    package static let currentFormat = 1
    package static let usualRuns = 5

    package var format = currentFormat
    /// Of the measured host, or with a `remoteHost` of the benchmark.
    package var version: String
    package var date: String
    package var machine: Machine
    /// Where the emulated lineups ran.
    package var guest: Machine?
    /// The other machine, if round trips to a host there were measured.
    package var remoteHost: String?
    /// Its name and transport, if the dashboard saved a phone's round trips. The machine is then unknown.
    package var phone: String?
    /// Whether it had fewer runs or samples than the method asks. Version 0.1.0 does not say.
    package var quick: Bool? = false
    package var lineups: [Lineup] = []
    package var figures: [Figure] = []
    /// What was left out, and why.
    package var notes: [String] = []

    package init(version: String, date: String, machine: Machine) {
        self.version = version
        self.date = date
        self.machine = machine
    }

    package init(decoding bytes: [UInt8]) throws(Failure) {
        struct Header: Decodable { let format: Int }
        let header: Header = try JSON.decode(from: bytes)
        guard header.format <= Self.currentFormat else {
            throw Failure(
                .badArguments, "It has format \(header.format). Read it with a newer tiltwire-bench.")
        }
        self = try JSON.decode(from: bytes)
    }

    /// The contenders whose ids are in `encrypted` lose their targets.
    package mutating func add(emulated other: Report, encrypted: Set<String> = []) {
        guest = other.machine
        for var lineup in other.lineups {
            lineup.emulated = true
            for (index, timing) in lineup.contenders.enumerated() where encrypted.contains(timing.id) {
                lineup.contenders[index].targets = [:]
                note(
                    "Encrypted paths get no verdict in the guest. Their cipher is emulated too, so their ratios "
                        + "there measure the emulator.")
            }
            lineups.append(lineup)
        }
        for text in other.notes { note(text) }
    }

    package mutating func note(_ text: String) {
        if !notes.contains(text) { notes.append(text) }
    }

    package var isQuick: Bool { quick ?? lineups.contains { !$0.emulated && $0.runs < Self.usualRuns } }

    /// What falls short of a required target.
    package var misses: [String] {
        if isQuick { return [] }
        let slow = lineups.flatMap { lineup in
            lineup.contenders.flatMap { timing in
                timing.checks.filter { $0.verdict == .missed }.map { "\(lineup.heading): \($0.name)" }
            }
        }
        return slow + figures.filter { $0.check?.verdict == .missed }.map(\.name)
    }
}

package struct Machine: Codable, Equatable, Sendable, CustomStringConvertible {
    package var processor: String
    package var processors: Int
    package var kernel: String
    package var system: String
    /// The one-minute load average before the run.
    package var load: Double

    package init(processor: String, processors: Int, kernel: String, system: String, load: Double) {
        self.processor = processor
        self.processors = processors
        self.kernel = kernel
        self.system = system
        self.load = load
    }

    package var description: String { "\(processors) × \(processor), \(kernel), \(system)" }
}

/// A result that is a single number.
package struct Figure: Codable, Equatable, Sendable {
    package var id: String
    package var name: String
    package var value: Double
    package var unit: String
    package var target: Target?
    package var cell: Cell?

    /// A place in a table, for figures that are read side by side.
    package struct Cell: Codable, Equatable, Sendable {
        package var table: String
        package var row: String
        package var column: String

        package init(table: String, row: String, column: String) {
            self.table = table
            self.row = row
            self.column = column
        }
    }

    package init(
        _ id: String, _ name: String, _ value: Double, unit: String = "", target: Target? = nil,
        cell: Cell? = nil
    ) {
        self.cell = cell
        self.id = id
        self.name = name
        self.value = value
        self.unit = unit
        self.target = target
    }

    var check: Check? { target.map { Check(name: name, value: value, target: $0) } }
}
