import Basics
import Sessions

/// A control as it was written, which may still lack its position.
struct ControlDraft {
    let control: Profile.Control
    let place: Place
    let sideways: Place
    let hasSideways: Bool

    init(_ source: JSONField, grid: StatedSize, sidewaysGrid: StatedSize) throws(Failure) {
        // The host adds `kind` for the pages, so it is ignored.
        let fields = try source.members([
            "id", "label", "action", "arguments", "x", "y", "width", "height", "sideways", "colour", "shape",
            "icon", "kind",
        ])
        let written = try source.required("action", among: fields)
        let text = try written.text(length: 1...400)
        let read: (action: Action, spelling: String)
        do { read = try Action.read(text) } catch { throw written.refusal(error.message) }
        if let arguments = fields["arguments"] {
            guard read.action.runsCommand else { throw arguments.refusal("only a command takes arguments.") }
            guard case .object = arguments.value else { throw arguments.wrong(expected: "an object") }
        }

        place = try Place(source, fields, in: grid, standard: (3, 2))
        sideways = try Place(
            fields["sideways"] ?? source, fields["sideways"]?.members(Place.fields) ?? [:], in: sidewaysGrid,
            standard: (place.area.width, place.area.height))
        hasSideways = fields["sideways"] != nil
        control = Profile.Control(
            try source.required("id", among: fields).text(length: 1...Profile.idLimit),
            try source.required("label", among: fields).text(length: 0...Profile.textLimit), read, place.area,
            look: try Profile.Look(fields), arguments: fields["arguments"]?.value)
    }
}

extension Profile.Look {
    fileprivate init(_ fields: [String: JSONField]) throws(Failure) {
        self.init(
            colour: try fields["colour"]?.colour(),
            shape: try (fields["shape"]?.choice(Shape.allCases.map(\.rawValue))).flatMap(Shape.init),
            icon: try fields["icon"]?.text(length: 1...Profile.idLimit).trimmed.lowercased())
        if icon == "" { icon = nil }
    }
}
