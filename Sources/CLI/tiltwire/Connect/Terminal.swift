import Basics
import Glibc
import Posix

/// The terminal as a full screen with single keys. While it is taken, no signal that can be sent from it ends or
/// stops the process: each waits in `signals` until the terminal has been given back.
final class Terminal {
    /// The other screen, without a cursor; and the way back, with plain colours.
    private static let opening = "\u{1b}[?1049h\u{1b}[?25l"
    private static let closing = "\u{1b}[0m\u{1b}[?25h\u{1b}[?1049l"

    let signals: Interruptions
    let keyboard: Descriptor
    private let display: Descriptor
    private var original = termios()
    /// Nil when the screen's content is unknown.
    private var shown: [String]?

    init() throws(Errno) {
        signals = try Interruptions(of: Interruptions.endings + [SIGTSTP, SIGCONT, SIGWINCH])
        keyboard = try Descriptor { dup(STDIN_FILENO) }
        display = try Descriptor { dup(STDOUT_FILENO) }
    }

    var size: (columns: Int, rows: Int) {
        var window = winsize()
        _ = ioctl(display.raw, UInt(TIOCGWINSZ), &window)
        return window.ws_col > 0 && window.ws_row > 0 ? (Int(window.ws_col), Int(window.ws_row)) : (80, 24)
    }

    /// Whether the last `show` has yet to get through.
    var isBehind: Bool { shown == nil }

    func take() {
        // In the background this stops the process, while signals can still end it.
        tcflow(keyboard.raw, TCOON)
        tcgetattr(keyboard.raw, &original)
        signals.start()
        reclaim()
    }

    /// After a SIGSTOP, a shell may have put its own settings back.
    func reclaim() {
        var single = original
        // Without IXON, Ctrl-S cannot freeze the picture.
        single.c_iflag &= ~tcflag_t(IXON)
        single.c_lflag &= ~tcflag_t(ICANON | ECHO | IEXTEN)
        withUnsafeMutableBytes(of: &single.c_cc) { ($0[Int(VMIN)], $0[Int(VTIME)]) = (1, 0) }
        tcsetattr(keyboard.raw, TCSANOW, &single)
        send(Self.opening, within: 1)
        shown = nil
    }

    func giveBack() {
        send(Self.closing, within: 1)
        // What was typed for the host is not for the shell.
        tcflush(keyboard.raw, TCIFLUSH)
        tcsetattr(keyboard.raw, TCSANOW, &original)
        signals.stop()
    }

    func forgetPicture() { shown = nil }

    /// It never waits: a terminal that has stalled must not keep a button down.
    func show(_ lines: [String]) {
        guard lines != shown else { return }
        let picture =
            "\u{1b}[H" + lines.map { "\u{1b}[0m\($0)\u{1b}[K" }.joined(separator: "\r\n") + "\u{1b}[J"
        shown = send(picture, within: 0) ? lines : nil
    }

    /// The shell shares the descriptor's flags, so they change only for the moment.
    @discardableResult
    private func send(_ text: String, within time: Seconds) -> Bool {
        let flags = fcntl(display.raw, F_GETFL)
        _ = fcntl(display.raw, F_SETFL, flags | O_NONBLOCK)
        defer { _ = fcntl(display.raw, F_SETFL, flags) }
        return (try? display.write(Array(text.utf8), before: uptime() + time)) != nil
    }
}
