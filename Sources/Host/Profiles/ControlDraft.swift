import Basics
import Sessions

/// A control as it was written, which may still lack its position.
struct ControlDraft {
    /// The host adds `kind` for the pages, so it is ignored.
    private static let fields =
        ["id", "label", "action"] + Bindings.fields + Place.fields + [
            "sideways", "colour", "shape", "icon", "kind",
        ]

    private(set) var control: Profile.Control
    let place: Place
    let sideways: Place
    let hasSideways: Bool

    init(_ source: JSONField, grid: StatedSize, sidewaysGrid: StatedSize) throws(Failure) {
        let fields = try source.members(Self.fields)
        let bindings = try Bindings(source, fields)
        place = try Place(source, fields, in: grid, standard: (3, 2))
        sideways = try Place(
            fields["sideways"] ?? source, fields["sideways"]?.members(Place.fields) ?? [:], in: sidewaysGrid,
            standard: (place.area.width, place.area.height))
        hasSideways = fields["sideways"] != nil
        control = Profile.Control(
            try source.required("id", among: fields).text(length: 1...Profile.idLimit),
            try source.required("label", among: fields).text(length: 0...Profile.textLimit),
            (bindings.base.main.action, bindings.base.main.spelling), place.area,
            look: try Profile.Look(fields))
        control.bindings = bindings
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
