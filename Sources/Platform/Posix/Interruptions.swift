import Glibc

/// A client's signals, as something to poll for, so that it can say goodbye first. A process has one at a time.
package final class Interruptions: Sendable {
    /// Made beforehand, because a signal handler may not allocate.
    nonisolated(unsafe) private static var lastWords = (
        output: [UInt8](), message: [UInt8](), status: Int32(0)
    )
    nonisolated(unsafe) private static var alarm: Int32 = -1
    package static let endings = [SIGINT, SIGTERM, SIGHUP, SIGQUIT]

    /// Readable while a signal waits.
    package let descriptor: Descriptor
    private let writing: Descriptor
    private let signals: [Int32]

    /// Catches SIGINT, SIGTERM and SIGHUP at once. A shell's background job ignores the first, but may be sent it.
    package convenience init() throws(Errno) {
        try self.init(of: [SIGINT, SIGTERM, SIGHUP])
        start(evenIfIgnored: [SIGINT, SIGTERM])
    }

    /// Catches nothing before `start`.
    package init(of signals: [Int32]) throws(Errno) {
        (descriptor, writing) = try Descriptor.pipe()
        self.signals = signals
        Self.alarm = writing.raw
    }

    deinit { stop() }

    package func start(evenIfIgnored forced: [Int32] = []) {
        for number in signals where forced.contains(number) || !isIgnored(number) {
            signal(number) { number in
                var byte = UInt8(truncatingIfNeeded: number)
                _ = write(Interruptions.alarm, &byte, 1)
            }
        }
    }

    package func stop() { for number in signals where !isIgnored(number) { signal(number, SIG_DFL) } }

    /// Call it once `descriptor` is readable.
    package func next() -> Int32 { (try? descriptor.read(upTo: 1))?.first.map(Int32.init) ?? SIGINT }

    /// Exits as shells expect of a program that was interrupted.
    package func exit() -> Never { Glibc.exit(128 + next()) }

    /// For a client that cannot poll: from now on, any of `endings` prints these and ends the process.
    package static func answer(output: String, message: String, status: Int32) {
        lastWords = (Array(output.utf8), Array(message.utf8), status)
        for number in endings where !isIgnored(number) {
            signal(number) { _ in
                let words = Interruptions.lastWords
                _ = write(STDOUT_FILENO, words.output, words.output.count)
                _ = write(STDERR_FILENO, words.message, words.message.count)
                _exit(words.status)
            }
        }
    }

    package static func ignore() { for number in endings { signal(number, SIG_IGN) } }
}

/// Whether the signal is ignored, as `nohup` arranges for SIGHUP.
package func isIgnored(_ number: Int32) -> Bool {
    var action = sigaction()
    sigaction(number, nil, &action)
    return unsafeBitCast(action.__sigaction_handler.sa_handler, to: Int.self)
        == unsafeBitCast(SIG_IGN, to: Int.self)
}
