import Basics

enum TerminalKey: Equatable {
    enum Direction: UInt8 {
        case up = 0x41
        case down, right, left
    }

    /// In lower case, so that Caps Lock changes nothing.
    case character(Character)
    case arrow(Direction, isModified: Bool)
    case enter
    case escape
}

/// Turns a terminal's bytes into keys. The letter that ends an escape sequence must never pass for a button.
struct KeyReader {
    /// Escape is a key of its own only if nothing follows it this soon.
    private static let escapeTime: Seconds = 0.05
    /// The same for Alt+[ and Alt+O, which look like the start of a sequence.
    private static let sequenceTime: Seconds = 1

    private enum Position {
        case outside
        case afterEscape
        case inSequence(isModified: Bool)
        /// The Linux console's function keys are ESC [ [ and a letter.
        case beforeFunctionKey
    }

    private var position = Position.outside
    /// When to call `keys` again, even without bytes.
    private(set) var deadline = Seconds.infinity

    mutating func keys(in bytes: [UInt8], at now: Seconds) -> [TerminalKey] {
        guard !bytes.isEmpty else {
            guard now >= deadline else { return [] }
            deadline = .infinity
            guard case .afterEscape = exchange(&position, with: .outside) else { return [] }
            return [.escape]
        }
        let keys = bytes.flatMap { take($0) }
        deadline =
            switch position {
            case .outside: .infinity
            case .afterEscape: now + Self.escapeTime
            case .inSequence, .beforeFunctionKey: now + Self.sequenceTime
            }
        return keys
    }

    private mutating func take(_ byte: UInt8) -> [TerminalKey] {
        switch (exchange(&position, with: .outside), Unicode.Scalar(byte)) {
        case (.afterEscape, "["), (.afterEscape, "O"): position = .inSequence(isModified: false)
        case (.afterEscape, _): return [.escape] + take(byte)
        case (_, "\u{1b}"): position = .afterEscape
        case (.inSequence, "["): position = .beforeFunctionKey
        case (.inSequence, "0"..."?"): position = .inSequence(isModified: true)
        case (.inSequence(let isModified), _):
            return TerminalKey.Direction(rawValue: byte).map { [.arrow($0, isModified: isModified)] } ?? []
        case (.beforeFunctionKey, _): break
        case (.outside, "\r"), (.outside, "\n"): return [.enter]
        case (.outside, let scalar):
            return scalar.isASCII ? scalar.properties.lowercaseMapping.map(TerminalKey.character) : []
        }
        return []
    }
}
