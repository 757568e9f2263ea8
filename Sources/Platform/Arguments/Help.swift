import Basics

extension Subcommand {
    func forms(path: String) -> [String] {
        var forms: [String] = []
        if run != nil {
            forms.append(([path] + operands + (options.isEmpty ? [] : ["[OPTIONS]"])).joined(separator: " "))
        }
        if !subcommands.isEmpty { forms.append("\(path) COMMAND [--help]") }
        return forms
    }

    func help(path: String) -> String {
        let commandRows = subcommands.map { [([$0.name] + $0.operands).joined(separator: " "), $0.summary] }
        let optionRows = options.map { option in
            [[option.name, option.value].compactMap { $0 }.joined(separator: " "), option.help]
        }
        let sections = [
            ("Usage", forms(path: path).map { [$0] }), ("Commands", commandRows), ("Options", optionRows),
            (examples.count == 1 ? "Example" : "Examples", examples.map { [$0] }),
        ]
        let shown = sections.filter { !$1.isEmpty }.map { "\($0):\n\(table($1, indent: "  "))" }
        return ([summary + "."] + shown).joined(separator: "\n\n")
    }
}
