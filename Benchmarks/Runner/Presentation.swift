import Arguments
import Basics
import Glibc
import Measurement
import Posix

private let markdown = Option("--markdown", help: "Print the tables as Markdown")

/// Where a report goes, and in which form.
struct Presentation {
    static let options = [
        .json, markdown,
        Option(
            "--save", "FILE", help: "Write the results and the machine's description as JSON", repeats: true),
        Option("--svg", "FILE", help: "Draw the distributions", repeats: true),
        Option("--check", help: "Exit with 1 if a required target is missed"),
    ]

    private let invocation: Invocation

    /// Refuses now what would otherwise fail after minutes of measuring.
    init(_ invocation: Invocation) throws(Failure) {
        self.invocation = invocation
        if invocation.has("--json"), invocation.has(markdown.name) {
            throw Failure(.badArguments, "Choose one of --json and --markdown.")
        }
        for path in ["--save", "--svg"].compactMap(invocation.text) {
            let isNew = access(path, F_OK) != 0
            _ = try Self.open(path, flags: 0)
            if isNew { unlink(path) }
        }
    }

    func present(_ report: Report) throws {
        if invocation.has("--check"), report.isQuick { throw Failure.noVerdicts }
        let json = try JSON.text(report)
        let shown = invocation.has("--json") ? json : report.summary.rendered(for: invocation)
        let printing = Result { try Console.result(shown) }
        for (option, content) in [("--save", json + "\n"), ("--svg", report.svg)] {
            guard let path = invocation.text(option) else { continue }
            try Self.open(path, flags: O_TRUNC).write(Array(content.utf8))
            Console.messages.print("Wrote \(path.printable)")
        }
        try printing.get()
        if invocation.has("--check"), !report.misses.isEmpty {
            for miss in report.misses { Console.messages.print("Missed: \(miss.printable)") }
            exit(1)
        }
    }

    private static func open(_ path: String, flags: Int32) throws(Failure) -> Descriptor {
        do {
            return try Descriptor(path: path, flags: O_WRONLY | O_CREAT | flags, mode: 0o666)
        } catch {
            throw Failure(.badArguments, "Cannot write \(path.printable): \(error). Choose another file.")
        }
    }
}

let showCommand = Subcommand(
    "show", "Print or draw a saved run", operands: ["FILE"], options: Presentation.options,
    examples: ["tiltwire-bench show run.json --markdown --svg run.svg"]
) { invocation in
    try Presentation(invocation).present(Report(savedAt: invocation.operands[0]))
}

let compareCommand = Subcommand(
    "compare", "Show what changed between two saved runs", operands: ["BEFORE", "AFTER"], options: [markdown],
    examples: ["tiltwire-bench compare before.json after.json"]
) { invocation in
    let reports = try invocation.operands.map(Report.init(savedAt:))
    try Console.result(reports[0].compared(with: reports[1]).rendered(for: invocation))
}

extension Failure {
    static let noVerdicts = Failure(
        .badArguments,
        "A quick run gets no verdicts. Drop --check, or measure with the usual runs and samples.")
}

extension Document {
    fileprivate func rendered(for invocation: Invocation) -> String {
        invocation.has("--markdown") ? self.markdown : text
    }
}

extension Report {
    init(savedAt path: String) throws(Failure) {
        do {
            try self.init(decoding: Descriptor(path: path, flags: O_RDONLY).readToEnd(limit: 4 << 20))
        } catch {
            let cause = error is Errno ? "\(error)." : "\(error)"
            throw Failure(
                .badArguments, "Cannot read \(path.printable): \(cause) It must be a file that --save wrote.")
        }
    }
}
