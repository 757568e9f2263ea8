/// One row of a program's table of commands. Parsing, help, the manual page and completions are made from it.
package struct Subcommand: Sendable {
    package let name: String
    package let summary: String
    /// As help shows them: `FILE` is required, `[FILE]` is not, and `WORD...` takes the rest.
    package let operands: [String]
    package let options: [Option]
    package let examples: [String]
    package let subcommands: [Subcommand]
    package let run: (@Sendable (Invocation) throws -> Void)?

    package init(
        _ name: String, _ summary: String, operands: [String] = [], options: [Option] = [],
        examples: [String], subcommands: [Subcommand] = [],
        run: (@Sendable (Invocation) throws -> Void)? = nil
    ) {
        self.name = name
        self.summary = summary
        self.operands = operands
        self.options = options
        self.examples = examples
        self.subcommands = subcommands
        self.run = run
    }

    /// This command and all below it, each with the words that lead to it.
    var everyCommand: [(path: String, command: Subcommand)] {
        [(name, self)] + subcommands.flatMap(\.everyCommand).map { ("\(name) \($0.path)", $0.command) }
    }
}

package struct Option: Sendable {
    /// With its dashes.
    package let name: String
    /// What help calls the value; nil for a switch.
    package let value: String?
    package let help: String
    package let repeats: Bool
    /// Values for a shell to offer.
    let suggestions: [String]

    package init(
        _ name: String, _ value: String? = nil, help: String, repeats: Bool = false,
        suggestions: [String] = []
    ) {
        self.name = name
        self.value = value
        self.help = help
        self.repeats = repeats
        self.suggestions = suggestions
    }

    package static let json = Option("--json", help: "Print the result as JSON")
}
