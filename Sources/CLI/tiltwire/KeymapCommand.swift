import Arguments
import Basics
import Posix
import Typing

let keymapCommand = Subcommand(
    "keymap", "Show the desktop's keyboard layout, or another, and the characters that it can type",
    operands: ["[LAYOUT]"], options: [.json],
    examples: ["tiltwire keymap", "tiltwire keymap 'de(nodeadkeys)'"]
) { given in
    let keymap = try readKeymap(named: given.operands.first)
    guard !given.has("--json") else {
        return try Console.result(String(decoding: JSON.bytes(keymap), as: UTF8.self))
    }
    let characters = keymap.text.keys.sorted()
    let rows = stride(from: 0, to: characters.count, by: 40).map {
        characters[$0...].prefix(40).joined(separator: " ").printable
    }
    let heading =
        "\(keymap.layout.printable), from \(keymap.source). It types \(characters.count) characters:"
    try Console.result(([heading] + rows).joined(separator: "\n"))
}
