import Glibc

/// Turns SIGINT, SIGTERM and SIGHUP into something to poll for, so that a client can say goodbye first.
package final class Interruptions: Sendable {
    nonisolated(unsafe) private static var alarm: Int32 = -1
    private static let signals = [SIGINT, SIGTERM, SIGHUP]

    /// Becomes readable at the first signal.
    package let descriptor: Descriptor
    private let writing: Descriptor

    /// A process has one at a time.
    package init() throws(Errno) {
        (descriptor, writing) = try Descriptor.pipe()
        Self.alarm = writing.raw
        for number in Self.signals where number != SIGHUP || !isIgnored(SIGHUP) {
            signal(number) { number in
                var byte = UInt8(truncatingIfNeeded: number)
                _ = write(Interruptions.alarm, &byte, 1)
            }
        }
    }

    deinit { for number in Self.signals where !isIgnored(number) { signal(number, SIG_DFL) } }

    /// Exits as shells expect of a program that was interrupted. Call it once `descriptor` is readable.
    package func exit() -> Never {
        Glibc.exit(128 + Int32((try? descriptor.read(upTo: 1))?.first ?? UInt8(SIGINT)))
    }
}

/// Whether the signal is ignored, as `nohup` arranges for SIGHUP.
package func isIgnored(_ number: Int32) -> Bool {
    var action = sigaction()
    sigaction(number, nil, &action)
    return unsafeBitCast(action.__sigaction_handler.sa_handler, to: Int.self)
        == unsafeBitCast(SIG_IGN, to: Int.self)
}
