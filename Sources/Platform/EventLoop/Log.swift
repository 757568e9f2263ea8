import Basics
import Posix

/// The host's messages. A thread of their own writes them, so a stalled terminal never holds up a caller.
package final class Log: Sendable {
    private static let capacity = 1000

    private struct Queue {
        var lines: [(text: String, console: Console)] = []
        var lost = 0
        var isWriting = false
    }

    private let queue = Monitor(Queue())

    package init() throws {
        try spawnThread(named: "log") { [self] in
            while true { writeWaitingLines() }
        }
    }

    /// Text from outside must already be `printable`.
    package func write(_ line: String, to console: Console = .messages) {
        queue.update { queue in
            if queue.lines.count < Self.capacity {
                queue.lines.append((line, console))
            } else {
                queue.lost += 1
            }
        }
    }

    package func warn(_ line: String) { write("\(Console.messages.styled("Warning:", .yellow)) \(line)") }

    package func flush(deadline: Seconds) {
        _ = queue.wait(until: deadline) { $0.lines.isEmpty && !$0.isWriting ? true : nil }
    }

    private func writeWaitingLines() {
        guard let batch = queue.wait({ $0.lines.isEmpty ? nil : exchange(&$0, with: Queue(isWriting: true)) })
        else {
            return
        }
        for line in batch.lines { line.console.print(line.text) }
        if batch.lost > 0 {
            Console.messages.print("\(batch.lost) messages were lost while this log was stalled.")
        }
        queue.update { $0.isWriting = false }
    }
}
