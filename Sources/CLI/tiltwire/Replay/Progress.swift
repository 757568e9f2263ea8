import Basics
import Posix

/// A progress bar on one line of the terminal. Anywhere else it shows nothing.
struct Progress {
    static let interval: Seconds = 0.1
    private static let width = 30
    private static let clearLine = "\r\u{1b}[K"

    private let rows: Int
    private let duration: Seconds
    private let isShown = Console.messages.isTerminal
    private var redraws = Throttle(burst: 1, interval: interval)

    init(rows: Int, duration: Seconds) {
        self.rows = rows
        self.duration = duration
    }

    mutating func show(row: Int, elapsed: Seconds) {
        guard isShown, redraws.admits(at: elapsed) else { return }
        let done = Self.width * row / rows
        let bar = String(repeating: "#", count: done) + String(repeating: "-", count: Self.width - done)
        Console.messages.print(
            "\(Self.clearLine)[\(bar)] \(100 * row / rows)%  \(elapsed.fixed(1)) of \(duration.fixed(1)) s",
            terminator: "")
    }

    func erase() {
        if isShown { Console.messages.print(Self.clearLine, terminator: "") }
    }
}
