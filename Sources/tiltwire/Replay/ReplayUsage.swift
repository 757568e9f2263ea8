import Arguments
import Basics
import Glibc
import Posix
import Recording

let replayUsage = Usage(
    "replay", "Play a CSV recording to a host, or without one a built-in sweep", operands: ["[FILE]"],
    options: [
        Option("--to", "HOST:PORT", help: "The host (default localhost:\(Product.defaultPort))"),
        Option("--speed", "X", help: "How many times faster than it was recorded (default 1)"),
    ],
    examples: ["tiltwire replay", "tiltwire replay walk.csv --to 192.168.1.20:26780 --speed 2"]
) { given in
    let destination = try given.value("--to", expected: "HOST:PORT, such as localhost:26780 or [::1]:26780") {
        HostAndPort($0, defaultPort: Product.defaultPort)
    }
    let speed = try given.number("--speed", in: 0.001...1_000_000_000) ?? 1
    let recording = try given.operands.first.map(readRecording) ?? .sweep
    try play(
        recording, speed: speed,
        over: ClassicLink(to: destination ?? HostAndPort(host: "localhost", port: Product.defaultPort)))
}

/// `-` is standard input.
private func readRecording(at path: String) throws -> Recording {
    var parser = RecordingParser(name: path)
    do {
        let file =
            try path == "-" ? Descriptor { dup(STDIN_FILENO) } : Descriptor(path: path, flags: O_RDONLY)
        try parser.check(size: file.size)
        while case let bytes = try file.read(upTo: 1 << 16), !bytes.isEmpty { try parser.feed(bytes) }
    } catch let error as Errno {
        throw Failure(.badArguments, "Cannot read \(path.printable): \(error). Give the path of a CSV file.")
    }
    return try parser.finish()
}
