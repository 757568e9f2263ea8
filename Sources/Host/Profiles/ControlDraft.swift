import Basics
import Sessions

/// A control as it was written, which may still lack its position.
struct ControlDraft {
    let source: JSONField
    let control: Profile.Control
    let isPlaced: Bool

    init(_ source: JSONField, columns: Int, rows: Int) throws(Failure) {
        self.source = source
        // The host adds `kind` for the pages, so it is ignored.
        let fields = try source.members([
            "id", "label", "action", "arguments", "x", "y", "width", "height", "kind",
        ])
        let written = try source.required("action", among: fields)
        let text = try written.text(length: 1...400)
        let read: (action: Action, spelling: String)
        do { read = try Action.read(text) } catch { throw written.refusal(error.message) }
        if let arguments = fields["arguments"] {
            guard read.action.runsCommand else { throw arguments.refusal("only a command takes arguments.") }
            guard case .object = arguments.value else { throw arguments.wrong(expected: "an object") }
        }

        guard (fields["x"] == nil) == (fields["y"] == nil) else {
            throw source.refusal("give both x and y, or neither.")
        }
        isPlaced = fields["x"] != nil
        let x = try fields["x"]?.integer(in: 0...columns - 1) ?? 0
        let y = try fields["y"]?.integer(in: 0...rows - 1) ?? 0
        let area = Profile.Area(
            x, y, try fields["width"]?.integer(in: 1...columns - x) ?? min(3, columns - x),
            try fields["height"]?.integer(in: 1...rows - y) ?? min(2, rows - y))
        control = Profile.Control(
            try source.required("id", among: fields).text(length: 1...Profile.idLimit),
            try source.required("label", among: fields).text(length: 0...Profile.textLimit), read, area,
            arguments: fields["arguments"]?.value)
    }
}
