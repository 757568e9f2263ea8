/// A shell that completions can be written for.
enum Shell: String {
    case bash, zsh, fish

    func completions(for program: Subcommand) -> String {
        switch self {
        case .bash: Self.bash(program)
        case .zsh: Self.zsh(program)
        case .fish: Self.fish(program)
        }
    }

    private static func bash(_ program: Subcommand) -> String {
        func offer(_ values: Candidates) -> String {
            "words=\(quote(values.words.joined(separator: " ")))" + (values.includesFiles ? " files=1" : "")
        }
        let cases = program.everyCommand.flatMap { path, command in
            command.options.filter { $0.value != nil }.map {
                "    \(quote("\(path):\($0.name):"))*) \(offer($0.candidates)) ;;"
            } + [
                "    \(quote("\(path):"))*:-*) words=\(quote(command.completedOptions.map(\.name).joined(separator: " "))) ;;",
                "    \(quote("\(path):"))*) \(offer(command.candidates)) ;;",
            ]
        }
        return """
            _\(program.name)() {
                local current=$2 previous=$3 path=\(program.name) word words='' files=''
                [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
                for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
                    case "$path $word" in
                    \(program.everyCommand.dropFirst().map { quote($0.path) }.joined(separator: " | "))) path+=" $word" ;;
                    *) break ;;
                    esac
                done
                case "$path:$previous:$current" in
            \(cases.joined(separator: "\n"))
                esac
                mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
                [[ -z $files ]] || compopt -o default
            }
            complete -F _\(program.name) \(program.name)
            """
    }

    private static func zsh(_ program: Subcommand) -> String {
        func action(_ values: Candidates) -> String {
            if !values.words.isEmpty { return "(\(values.words.joined(separator: " ")))" }
            return values.includesFiles ? "_files" : " "
        }
        let cases = program.everyCommand.map { path, command in
            var specifications = command.completedOptions.map { option in
                let help = "[\(escape(option.help, "\\[]"))]"
                let value = option.value.map { "=\(help):\(escape($0, ":")):\(action(option.candidates))" }
                return (option.repeats ? "*" : "") + option.name + (value ?? help)
            }
            if !command.subcommands.isEmpty {
                let described = command.subcommands.map {
                    "\($0.name)\\:\"\(escape($0.summary, "\\\"$`:"))\""
                }
                specifications.append("1:command:((\(described.joined(separator: " "))))")
            } else if !command.operands.isEmpty {
                let names = escape(command.operands.joined(separator: " "), ":")
                // An empty action would keep zsh from inserting an option here.
                let offer = action(command.candidates)
                specifications.append("*:\(names):\(offer == " " ? #"_guard "^-*" operand"# : offer)")
            }
            return "\(quote(path))) _arguments \(specifications.map(quote).joined(separator: " \\\n    ")) ;;"
        }
        return """
            #compdef \(program.name)
            local command=\(program.name)
            while (( CURRENT > 2 )); do
                case "$command $words[2]" in
                \(program.everyCommand.dropFirst().map { quote($0.path) }.joined(separator: " | "))) command+=" $words[2]" ;;
                *) break ;;
                esac
                shift words
                (( CURRENT-- ))
            done
            case $command in
            \(cases.joined(separator: "\n"))
            esac
            """
    }

    private static func fish(_ program: Subcommand) -> String {
        func quote(_ text: String) -> String { "'\(escape(text, "\\'"))'" }
        func offer(_ values: Candidates) -> String {
            (values.includesFiles ? " -F" : " -f")
                + (values.words.isEmpty ? "" : " -a \(quote(values.words.joined(separator: " ")))")
        }
        let rules = program.everyCommand.flatMap { path, command in
            let rule = "complete -c \(program.name) -n \(quote("__\(program.name)_is \(path)"))"
            let options = command.completedOptions.map { option in
                "\(rule) -l \(option.name.dropFirst(2)) -d \(quote(option.help))"
                    + (option.value == nil ? "" : " -r" + offer(option.candidates))
            }
            let commands = command.subcommands.map { "\(rule) -f -a \($0.name) -d \(quote($0.summary))" }
            return options + (commands.isEmpty ? [rule + offer(command.candidates)] : commands)
        }
        return """
            function __\(program.name)_is
                set -l path \(program.name)
                for word in (commandline -opc)[2..]
                    contains -- "$path $word" \(program.everyCommand.dropFirst().map { quote($0.path) }.joined(separator: " ")); or break
                    set path "$path $word"
                end
                test "$path" = "$argv"
            end
            \(rules.joined(separator: "\n"))
            """
    }
}

/// What a shell can offer for a value.
private struct Candidates {
    var words: [String]
    let includesFiles: Bool

    /// Help calls a file `FILE`, and writes a choice as `on|off`.
    init(placeholders: [String], words known: [String]) {
        let choices = placeholders.filter { $0.contains("|") }.flatMap { $0.split(separator: "|") }
        words = known + choices.map(String.init)
        includesFiles = placeholders.contains { $0 == "FILE" || $0 == "[FILE]" }
    }
}

extension Option {
    fileprivate var candidates: Candidates { Candidates(placeholders: [value ?? ""], words: suggestions) }
}

extension Subcommand {
    fileprivate var candidates: Candidates {
        Candidates(placeholders: operands, words: subcommands.map(\.name))
    }

    fileprivate var completedOptions: [Option] {
        options + [Option("--help", help: "Show help and an example")]
    }
}

private func escape(_ text: String, _ special: String) -> String {
    text.map { special.contains($0) ? "\\\($0)" : "\($0)" }.joined()
}

/// For bash and zsh.
private func quote(_ text: String) -> String {
    "'" + text.map { $0 == "'" ? "'\\''" : "\($0)" }.joined() + "'"
}
