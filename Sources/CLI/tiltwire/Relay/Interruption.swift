import Basics
import Glibc
import Posix

/// Makes Ctrl-C and its kin tell the truth once a relay command has left: that nobody knows what it did.
enum Interruption {
    private static let signals = [SIGINT, SIGTERM, SIGHUP, SIGQUIT]
    /// Made beforehand, because a signal handler may not allocate.
    nonisolated(unsafe) private static var output: [UInt8] = []
    nonisolated(unsafe) private static var message: [UInt8] = []

    static func meansUnknownOutcome(json: Bool) {
        let failure = Failure.outcomeUnknown("Interrupted after the command was sent")
        if json, let text = try? JSON.text(["error": failure]) { output = Array("\(text)\n".utf8) }
        message = Array("tiltwire: \(failure)\n".utf8)
        let handler: @convention(c) (Int32) -> Void = { _ in
            _ = write(STDOUT_FILENO, Interruption.output, Interruption.output.count)
            _ = write(STDERR_FILENO, Interruption.message, Interruption.message.count)
            _exit(Failure.Code.outcomeUnknown.exitStatus)
        }
        for number in signals where !isIgnored(number) { signal(number, handler) }
    }

    /// The outcome is known, and all that is left is to say it.
    static func comesTooLate() {
        for number in signals { signal(number, SIG_IGN) }
    }
}
