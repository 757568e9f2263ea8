import Arguments
import Basics
import Glibc
import Posix

let connectCommand = Subcommand(
    "connect", "Be a remote control from the keyboard; with neither a link nor --to, look for hosts",
    operands: ["[LINK]"],
    options: [Option("--to", "HOST:PORT", help: "The host, instead of the link's or of looking for one")],
    examples: [
        "tiltwire connect", "tiltwire connect 'https://192.168.1.20:26780/#SECRET'",
        "tiltwire connect --to 192.168.1.20:26780",
    ]
) { given in
    // Before anything is sent, since a link pairs only once.
    guard isatty(STDIN_FILENO) == 1, Console.output.isTerminal else {
        throw Failure(
            .badArguments,
            "connect needs a terminal for its input and output. Run it in one (with ssh, add -t), "
                + "or use 'tiltwire replay' in a script.")
    }
    try KeyboardRemote(link: given.operands.first, address: given.text("--to")).run()
}
