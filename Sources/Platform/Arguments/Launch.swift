import Basics
import Glibc
import Posix

extension Subcommand {
    /// Runs the program that this table describes, and exits with the status of the outcome.
    package func main() -> Never {
        Console.prepare()
        var wantsJSON = false
        do {
            switch try parse(Array(CommandLine.arguments.dropFirst())) {
            case .help(let text):
                try Console.result(text)
            case .version:
                try Console.result("\(name) \(Product.version)")
            case .run(let command, let invocation):
                wantsJSON =
                    command.options.contains { $0.name == Option.json.name && $0.value == nil }
                    && invocation.has(Option.json.name)
                try command.run?(invocation)
            }
            exit(0)
        } catch {
            let failure = Failure(wrapping: error)
            if wantsJSON { Console.output.print(failure.report) }
            Console.messages.print("\(Console.messages.styled("\(name):", .red)) \(failure.message)")
            exit(failure.code.exitStatus)
        }
    }
}
