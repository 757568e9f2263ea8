import Arguments
import Basics
import Connections
import Motion
import Tinkerforge

extension Subject {
    /// Words that each end in NUL, as the kernel passes them. The table is not the program's, whose commands
    /// would run, but has every kind of row and the same readers of values.
    static let arguments = Subject(name: "arguments", seeds: commandLineSeeds) { input in
        let words = input.split(separator: 0, omittingEmptySubsequences: false).dropLast()
        let request: ParseResult?
        do throws(Failure) {
            request = try program.parse(words.map { String(decoding: $0, as: UTF8.self) })
        } catch {
            // That one refusal goes on to show the help, which has several lines.
            request =
                error.message.hasPrefix("Name a command first.") ? nil : try unlessRefused { throw error }
        }
        guard case .run(let command, let given) = request else { return false }
        return try unlessRefused { try command.run?(given) } != nil
    }

    private static let program = Subcommand(
        "tiltwire", "", examples: [],
        subcommands: [host, connect, Subcommand("relay", "", examples: [], subcommands: [pulse])])

    private static let host = Subcommand(
        "host", "",
        options: ["--port", "--mode", "--sensitivity", "--screen"].map { Option($0, "VALUE", help: "") }
            + [Option("--allow", "CIDR", help: "", repeats: true), .json], examples: []
    ) { given in
        _ = try given.integer("--port", in: 0...UInt16.max)
        let _: MotionMode? = try given.choice("--mode")
        let sensitivity = try given.number("--sensitivity", in: MotionSettings.sensitivityLimits)
        try check(sensitivity?.isFinite ?? true, "A number is finite")
        if let screen = try given.value("--screen", expected: "a size", Screen.init) {
            try check(Screen(screen.description) == screen, "A size reads as it prints")
        }
        for network in try given.all("--allow", expected: "a network", Network.init) {
            try check(Network(network.description) == network, "A network reads as it prints")
        }
    }

    private static let connect = Subcommand("connect", "", operands: ["[LINK]"], examples: []) { given in
        guard let link = try given.operands.first.map(PairingLink.init) else { return }
        try check(link.host.port != 0 && link.credential.secret.count == 16, "A link has a port and a secret")
    }

    private static let pulse = Subcommand(
        "pulse", "", operands: ["HOST", "UID", "[SECRET]"],
        options: ["--port", "--channel", "--ms"].map { Option($0, "N", help: "") }, examples: []
    ) { given in
        func number(_ option: String) throws -> Int? { try given.integer(option, in: Int.min...Int.max) }
        let daemon = try BrickDaemon(
            host: given.operands[0], port: number("--port"), secret: given.operands.dropFirst(2).first)
        let target = try RelayTarget(
            daemon: daemon, uid: given.operands[1], channel: number("--channel"), ms: number("--ms"))
        try check(UID(target.uid.description) == target.uid, "A UID reads as it prints")
        try check(daemon.address.description == daemon.address.description.printable, "A host is printable")
    }

    private static let commandLineSeeds: [[UInt8]] = [
        "host --port=0 --mode Gyro --sensitivity 0.25 --screen 800x600 --json",
        "host --allow 192.0.2.0/24 --allow fd00::/8 --allow ::ffff:192.0.2.1",
        "connect https://[::1]:26780/?udp=4000#000102030405060708090a0b0c0d0e0f",
        "relay pulse --channel 3 --ms 500 --port 4223 -- brick.local:4223 6Jm5Kb1xyzA secret",
    ].map { (line: String) in (line + " ").utf8.map { $0 == UInt8(ascii: " ") ? 0 : $0 } }
}
