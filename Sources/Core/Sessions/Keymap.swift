import CEvdev

/// Which keys make which character on the desktop's keyboard layout.
package struct Keymap: Codable, Equatable, Sendable {
    /// Keys that go down in this order and up in the reverse: the modifiers, then one more.
    package typealias Stroke = [KeyCode]

    /// Punctuation that a phone puts in by itself, and what is typed in its place on a layout without it.
    private static let plainForms: [String: String] = [
        "‘": "'", "’": "'", "‚": "'", "“": "\"", "”": "\"", "„": "\"", "–": "-", "—": "-", "\u{A0}": " ",
        "\u{202F}": " ",
    ]
    private static let whiteSpace = ["\n": KEY_ENTER, "\r\n": KEY_ENTER, "\r": KEY_ENTER, "\t": KEY_TAB]

    /// Such as "German".
    package let layout: String
    /// Where that was learnt, such as "the X server".
    package let source: String
    /// For typing. It reckons with Caps Lock, and has several strokes where dead keys are needed.
    package let text: [String: [Stroke]]
    /// For shortcuts, which Caps Lock does not change and dead keys cannot be part of.
    package let keys: [String: Stroke]

    package init(layout: String, source: String, text: [String: [Stroke]], keys: [String: Stroke]) {
        (self.layout, self.source, self.text, self.keys) = (layout, source, text, keys)
    }

    /// What the layout lacks is left out, and listed once each.
    package func strokes(for given: String) -> (strokes: [Stroke], untypable: [String]) {
        var (strokes, untypable) = ([Stroke](), [String]())
        for whole in given.map(String.init) {
            // A letter and its accent may come apart and be one key, while a Thai syllable is several keys.
            for part in find(whole) == nil ? whole.unicodeScalars.map(String.init) : [whole] {
                if let found = find(part) {
                    strokes += found
                } else if !untypable.contains(where: { $0.utf8.elementsEqual(part.utf8) }) {
                    untypable.append(part)
                }
            }
        }
        return (strokes, untypable)
    }

    private func find(_ character: String) -> [Stroke]? {
        Self.whiteSpace[character].map { [[KeyCode($0)]] } ?? text[character]
            ?? Self.plainForms[character].flatMap { text[$0] }
    }
}

extension KeyCode {
    var isModifier: Bool {
        [
            KEY_LEFTSHIFT, KEY_RIGHTSHIFT, KEY_LEFTCTRL, KEY_RIGHTCTRL, KEY_LEFTALT, KEY_RIGHTALT,
            KEY_LEFTMETA, KEY_RIGHTMETA,
        ]
        .contains(Int32(raw))
    }
}

extension KeyCode: Codable {
    /// Only keys of the virtual keyboard, by their numbers.
    package init(from decoder: any Decoder) throws {
        self.init(Int32(try UInt16(from: decoder)))
        guard kind == .key, character == nil else {
            throw DecodingError.dataCorrupted(
                .init(codingPath: decoder.codingPath, debugDescription: "No key"))
        }
    }

    package func encode(to encoder: any Encoder) throws { try raw.encode(to: encoder) }
}
