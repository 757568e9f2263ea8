import Basics
import CEvdev
import Sessions

/// The arguments of `input.type`. No message may repeat the text, which may be a password.
struct TypingRequest: Decodable {
    /// Of the text's code points, and of the Backspaces.
    static let limit = 1000

    struct Reply: Encodable {
        /// Left out if only keys were asked for.
        var layout: String?
        var untypable: [String] = []
    }

    /// What is to be done, in this order.
    struct Plan {
        var strokes: [Keymap.Stroke] = []
        var chord: [KeyCode] = []
        var reply = Reply()
    }

    let erase: Int?
    let text: String?
    let keys: String?

    /// Refuses what no layout could mend, and returns the chord.
    func checked() throws(Failure) -> [KeyCode] {
        let length = text?.unicodeScalars.count ?? 0
        guard length <= Self.limit else {
            throw Failure(
                .badArguments,
                "The text has \(length) characters, and one call types \(Self.limit) at most. Send it in parts."
            )
        }
        guard (0...Self.limit).contains(erase ?? 0) else {
            throw Failure(.badArguments, "'erase' takes a number of Backspaces from 0 to \(Self.limit).")
        }
        guard let keys else { return [] }
        guard case .chord(let chord) = try Action.read(keys).action, chord.allSatisfy({ $0.kind == .key })
        else {
            throw Failure(
                .badArguments, "'keys' takes keys of the keyboard, such as KEY_ENTER or KEY_LEFTCTRL+char:z.")
        }
        return chord
    }

    func plan(chord: [KeyCode], keymap read: () throws -> Keymap) throws -> Plan {
        var plan = Plan(strokes: Array(repeating: [KeyCode(KEY_BACKSPACE)], count: erase ?? 0), chord: chord)
        guard text != nil || chord.contains(where: \.isCharacter) else { return plan }
        let keymap = try read()
        let (strokes, untypable) = keymap.strokes(for: text ?? "")
        plan.strokes += strokes
        plan.reply = Reply(layout: keymap.layout, untypable: untypable)
        guard chord.contains(where: \.isCharacter) else { return plan }

        let table = CharacterKeys(keymap)
        let missing = chord.filter { table[$0] == nil }
        // A part of a shortcut would be another shortcut.
        plan.chord = missing.isEmpty ? chord.flatMap { table[$0] ?? [] } : []
        plan.reply.untypable += missing.compactMap(\.character).map(String.init)
        return plan
    }
}
