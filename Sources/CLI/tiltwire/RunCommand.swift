import Arguments
import Basics
import Glibc
import Posix
import Profiles

/// It becomes the game, so signals and the exit code are the game's own, and the host sees any kind of ending.
let runCommand = Subcommand(
    "run", "Start a game, and give everyone a profile until it ends", operands: ["COMMAND..."],
    options: [Option("--profile", "NAME", help: "The profile for this game")],
    examples: ["tiltwire run --profile shooter -- crispy-doom -warp 1 1"]
) {
    guard let name = $0.text("--profile") else {
        throw Failure(
            .badArguments, "'tiltwire run' needs --profile NAME. 'tiltwire profile list' shows the names.")
    }
    do {
        let _: Empty = try call("profile.during", GameProfile.Request(name: name, process: getpid()))
    } catch let failure as Failure where failure.code != .badArguments {
        Console.messages.print("The game starts without its profile. \(failure.message)")
    }
    signal(SIGPIPE, SIG_DFL)
    execvp($0.operands[0], $0.operands.map { strdup($0) } + [nil])
    throw Failure(.badArguments, "Cannot run \($0.operands[0].quoted): \(Errno(errno)).")
}
