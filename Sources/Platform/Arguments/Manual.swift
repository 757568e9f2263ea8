import Basics

extension Subcommand {
    /// The program's manual page, in roff.
    var manual: String {
        let head = """
            .TH \(roff(name.uppercased())) 1 "" "Tiltwire \(Product.version)" "User Commands"
            .nh
            .ad l
            .SH NAME
            \(roff(name)) \\- \(roff(summary.prefix(1).lowercased() + summary.dropFirst()))
            .SH SYNOPSIS
            """
        let ownForms = forms(path: name) + ["\(name) --version | --manual | --completions bash|zsh|fish"]
        let description = [
            ".SH DESCRIPTION", roff(summary + "."),
            "Every command takes \\fB\\-\\-help\\fR.",
            "Results go to standard output, and all else to standard error.",
        ]
        let commands = everyCommand.dropFirst().flatMap { path, command in
            let title = ([path] + command.operands).joined(separator: " ")
            return [".SS \"\(roff(title))\"", roff(command.summary + ".")] + command.manualDetails
        }
        let lines =
            [head, ".nf"] + ownForms.map(roff) + [".fi"] + description + manualDetails + [".SH COMMANDS"]
        return (lines + commands).joined(separator: "\n")
    }

    private var manualDetails: [String] {
        let items = options.flatMap { option in
            [".TP", "\\fB\(roff(option.name))\\fR" + (option.value.map { " \\fI\(roff($0))\\fR" } ?? "")]
                + [roff(option.help + ".")]
        }
        return items + examples.flatMap { [".IP $ 2", roff($0)] }
    }
}

/// Keeps roff from taking text for a request, and from turning what can be typed into typography.
private func roff(_ text: String) -> String {
    let escapes: [Character: String] = [
        "\\": "\\e", "-": "\\-", "'": "\\(aq", "\"": "\\(dq", "`": "\\(ga", "~": "\\(ti", "^": "\\(ha",
    ]
    return (text.hasPrefix(".") ? "\\&" : "") + text.map { escapes[$0] ?? String($0) }.joined()
}
