import Basics
import CEvdev

/// `char:z` is the key that makes that character, wherever the desktop's layout has it.
extension KeyCode {
    /// A character has this added to its number, which puts it beyond every evdev code.
    private static var firstCharacter: UInt16 { 0x8000 }
    private static var prefix: String { "char:" }
    /// Those that mean something else in an action.
    private static let characterNames: [String: Unicode.Scalar] = [
        "plus": "+", "comma": ",", "colon": ":", "semicolon": ";", "ampersand": "&", "bar": "|",
    ]

    /// Nil beyond U+7FFF, where no alphabet is that has keys.
    init?(character: Unicode.Scalar) {
        guard character.value < Self.firstCharacter else { return nil }
        self.init(Int32(Self.firstCharacter) + Int32(character.value))
    }

    /// Nil if the name does not begin with `char:`.
    static func character(named name: some StringProtocol) throws(Failure) -> KeyCode? {
        let lower = name.lowercased()
        guard lower.unicodeScalars.starts(with: prefix.unicodeScalars) else { return nil }
        let rest = lower.unicodeScalars.dropFirst(prefix.count)
        guard let scalar = characterNames[String(rest)] ?? (rest.count == 1 ? rest.first : nil),
            Character(scalar).isVisible, let key = KeyCode(character: scalar)
        else {
            throw Failure(
                .badArguments,
                "\(name.quoted) names no character that has a key. Write one, as in 'char:z', or one of these "
                    + "names: \(characterNames.keys.sorted().joined(separator: ", ")).")
        }
        return key
    }

    package var isCharacter: Bool { raw >= Self.firstCharacter }
    package var character: Unicode.Scalar? { isCharacter ? Unicode.Scalar(raw - Self.firstCharacter) : nil }

    var characterName: String? {
        character.map { scalar in
            Self.prefix + (Self.characterNames.first { $0.value == scalar }?.key ?? String(scalar))
        }
    }
}

extension Action {
    var hasCharacterKeys: Bool {
        if case .chord(let keys) = self { return keys.contains(where: \.isCharacter) }
        if case .directions(let keys) = self { return keys.contains(where: \.isCharacter) }
        return false
    }
}

extension Character {
    fileprivate var isVisible: Bool { isLetter || isNumber || isPunctuation || isSymbol }
}

/// Turns keys that are named by their characters into real ones.
package struct CharacterKeys: Sendable {
    private var strokes: [KeyCode: Keymap.Stroke] = [:]
    /// A key must rise where it went down, so a new layout waits until none is held.
    private var next: [KeyCode: Keymap.Stroke]?
    private var held = 0

    /// Presses nothing, as is right until the layout is known.
    init() {}

    /// A letter or digit that the layout lacks has its US place, where programs look for Ctrl+C in Russian too.
    package init(_ keymap: Keymap?) {
        for (row, first) in ["1234567890": KEY_1, "qwertyuiop": KEY_Q, "asdfghjkl": KEY_A, "zxcvbnm": KEY_Z] {
            for (scalar, code) in zip(row.unicodeScalars, first...) { set(scalar, to: [KeyCode(code)]) }
        }
        for (text, stroke) in keymap?.keys ?? [:] {
            if let scalar = text.unicodeScalars.first { set(scalar, to: stroke) }
        }
    }

    private mutating func set(_ scalar: Unicode.Scalar, to stroke: Keymap.Stroke) {
        if let key = KeyCode(character: scalar) { strokes[key] = stroke }
    }

    package subscript(key: KeyCode) -> Keymap.Stroke? { key.isCharacter ? strokes[key] : [key] }

    package mutating func adopt(_ new: CharacterKeys) {
        if held == 0 { strokes = new.strokes } else { next = new.strokes }
    }

    /// Each press must be followed by its release.
    mutating func stroke(for key: KeyCode, isDown: Bool) -> Keymap.Stroke {
        let stroke = strokes[key] ?? []
        held += isDown ? 1 : -1
        if held == 0, let new = next.take() { strokes = new }
        return stroke
    }
}
