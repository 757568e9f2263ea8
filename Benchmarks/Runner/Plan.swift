import Arguments
import Basics
import FoundationEssentials
import Glibc
import Measurement

enum Output: String, CaseIterable, Sendable {
    case fifo
    case uinput

    var name: String { self == .fifo ? "FIFO" : rawValue }
}

/// What to measure, and how thoroughly.
struct Plan {
    static let options = [
        Option("--only", "PART,...", help: "Measure only these: \(Section.names)"),
        Option("--output", "fifo|uinput", help: "Measure on this output alone (default: both)"),
        Option("--samples", "N", help: "Packets per contender and run (default: 3000)"),
        Option("--runs", "N", help: "Runs to take the median of (default: 5)"),
        Option("--quick", help: "Only show that everything works: too short for figures worth keeping"),
        Option("--tiltwire", "FILE", help: "The host to measure (default: the one beside this program)"),
        Option(
            "--guest", "PROGRAM", help: "Runs a command where uinput works, if it does not here",
            repeats: true),
        Option(
            "--browser", "PROGRAM", help: "Measures the parts that need Chromium: Benchmarks/Browser/run",
            repeats: true),
    ]

    let sections: [Section]
    /// Nil for every output that can be had.
    let output: Output?
    let samples: Int
    let runs: Int
    let isQuick: Bool
    /// Whether it has less than the method asks, by --quick or otherwise.
    let isShort: Bool
    let ownPath: String
    let tiltwire: String
    let guest: String?
    let browser: String?

    init(_ invocation: Invocation) throws {
        isQuick = invocation.has("--quick")
        output = try invocation.choice("--output")
        (samples, runs, isShort) = try Self.size(invocation, usualSamples: 3000)
        let chosen = try invocation.value("--only", expected: "some of \(Section.names)") { list in
            let names = Set(list.split(separator: ",").map(\.trimmed))
            let known = Section.all.filter { names.contains($0.name) }
            return known.count == names.count && !known.isEmpty ? known : nil
        }
        sections = chosen ?? Section.all
        if let output, let misfit = chosen?.first(where: { !$0.outputs.contains(output) }) {
            throw Failure(.badArguments, "'\(misfit.name)' is not measured on \(output.name). Drop --output.")
        }

        ownPath = try FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/exe")
        let sibling = URL(filePath: ownPath).deletingLastPathComponent().appending(path: "tiltwire").path
        tiltwire = try Self.program(invocation.text("--tiltwire") ?? sibling, option: "--tiltwire")
        guest = try invocation.text("--guest").map { try Self.program($0, option: "--guest") }
        browser = try invocation.text("--browser").map { try Self.program($0, option: "--browser") }
    }

    static func size(_ invocation: Invocation, usualSamples: Int) throws -> (
        samples: Int, runs: Int, isShort: Bool
    ) {
        let isQuick = invocation.has("--quick")
        let samples = try invocation.integer("--samples", in: 10...1_000_000) ?? (isQuick ? 50 : usualSamples)
        let runs = try invocation.integer("--runs", in: 1...100) ?? (isQuick ? 1 : Report.usualRuns)
        let isShort = isQuick || samples < usualSamples || runs < Report.usualRuns
        if isShort, invocation.has("--check") { throw Failure.noVerdicts }
        return (samples, runs, isShort)
    }

    /// Children start in another folder, so they need absolute paths.
    private static func program(_ path: String, option: String) throws(Failure) -> String {
        guard access(path, X_OK) == 0, let absolute = realpath(path, nil) else {
            throw Failure(.badArguments, "There is no program at \(path.printable). Name one with \(option).")
        }
        defer { free(absolute) }
        return String(cString: absolute)
    }
}
