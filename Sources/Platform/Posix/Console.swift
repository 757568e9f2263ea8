import Basics
import Glibc

/// Standard output, for results, or standard error, for everything else.
package struct Console: Sendable {
    package static let output = Console(descriptor: STDOUT_FILENO)
    package static let messages = Console(descriptor: STDERR_FILENO)

    package enum Style: Int, Sendable {
        case bold = 1
        case red = 31
        case green = 32
        case yellow = 33
    }

    private let descriptor: Int32

    package var isTerminal: Bool { isatty(descriptor) == 1 }
    package var takesColour: Bool {
        isTerminal && environment("NO_COLOR") == nil && environment("TERM") != "dumb"
    }

    package func styled(_ text: String, _ style: Style) -> String {
        takesColour ? "\u{1b}[\(style.rawValue)m\(text)\u{1b}[0m" : text
    }

    /// A console that is gone is no reason to stop, least of all halfway through a press or a pulse.
    package func print(_ text: String, terminator: String = "\n") {
        try? writeAll(Array((text + terminator).utf8), to: descriptor, before: .infinity)
    }

    /// Prints what a command was run for, so that losing it is a failure. A reader may leave early, as `head`
    /// does.
    package static func result(_ text: String) throws(Failure) {
        do {
            try writeAll(Array((text + "\n").utf8), to: output.descriptor, before: .infinity)
        } catch {
            guard error.code != EPIPE else { return }
            throw Failure(
                .failed,
                "Cannot write the result: \(error). Send standard output to a terminal, or to a disk with free space."
            )
        }
    }

    /// Makes a vanished reader an error instead of a signal, and fills closed standard descriptors so that
    /// no socket or database can take their numbers and be printed into.
    package static func prepare() {
        signal(SIGPIPE, SIG_IGN)
        for descriptor in STDIN_FILENO...STDERR_FILENO where fcntl(descriptor, F_GETFD) == -1 {
            // Read-only, so that writing still fails.
            _ = open("/dev/null", O_RDONLY)
        }
    }
}

/// The variable's value, unless it is unset or empty.
package func environment(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}
