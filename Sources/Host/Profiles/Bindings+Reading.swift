import Basics
import Sessions

/// The fields of docs/reference/bindings.md, and the reasons for which a combination is refused.
extension Binding {
    static let fields = ["action", "label", "arguments", "toggle", "turbo"]
    static let stickFields = ["deadZone", "curve", "speed"]
    /// Beyond this, a press or a gap would be shorter than the pacer lets it be.
    private static let fastestTurbo = 12.0

    /// A binding inside a control, which may be written as its action alone.
    fileprivate static func members(of source: JSONField, besides others: [String]) throws(Failure)
        -> [String: JSONField]
    {
        if case .text = source.value { return ["action": source] }
        return try source.members(fields + others)
    }

    fileprivate init(_ source: JSONField, _ fields: [String: JSONField]) throws(Failure) {
        let written = try source.required("action", among: fields)
        let text = try written.text(length: 1...400)
        do { self.init(try Action.read(text)) } catch { throw written.refusal(error.message) }
        label = try fields["label"]?.text(length: 0...Profile.textLimit)
        if let given = fields["arguments"] {
            guard action.runsCommand else { throw given.refusal("only a command takes arguments.") }
            guard case .object = given.value else { throw given.wrong(expected: "an object") }
            arguments = given.value
        }
        try readManner(fields)
        try readShape(fields)
    }

    /// A long press, a double tap or a touch.
    fileprivate init(button source: JSONField, milliseconds range: ClosedRange<Int>? = nil) throws(Failure) {
        let fields = try Self.members(of: source, besides: range == nil ? [] : ["ms"])
        try self.init(source, fields)
        guard action.kind == .button else {
            throw source.refusal("\(spelling.quoted) is no action for a button.")
        }
        if let range { milliseconds = try (fields["ms"]?.integer(in: range)).map(Double.init) }
    }

    private mutating func readManner(_ fields: [String: JSONField]) throws(Failure) {
        if let given = fields["toggle"], try given.flag() {
            guard !action.runsCommand else {
                throw given.refusal("a command runs once for each press, so it cannot be a toggle.")
            }
            guard action.kind == .button, action != .recentre, action != .nothing else {
                throw given.refusal("\(spelling.quoted) is no button that could stay on.")
            }
            isToggle = true
        }
        if let given = fields["turbo"] {
            guard !action.runsCommand else {
                throw given.refusal("a command runs once for each press, so it cannot have turbo.")
            }
            guard action.parts.contains(where: \.takesTurbo) else {
                throw given.refusal(
                    "only keys, buttons and scrolling repeat, and \(spelling.quoted) has none.")
            }
            turbo = try given.number(in: 1...Self.fastestTurbo)
        }
    }

    private mutating func readShape(_ fields: [String: JSONField]) throws(Failure) {
        if let given = fields["deadZone"] ?? fields["curve"], ![.stick, .trigger].contains(action.kind) {
            throw given.refusal("only a stick or a trigger has a dead zone and a curve.")
        }
        if let given = fields["curve"], action == .flickStick {
            throw given.refusal("a flick stick goes by its direction alone, so it has no curve.")
        }
        if let given = fields["speed"], action != .mouseStick {
            throw given.refusal("only 'stick:mouse' has a speed.")
        }
        deadZone = try fields["deadZone"]?.number(in: 0...0.9)
        curve = try fields["curve"]?.number(in: 0.2...5)
        speed = try fields["speed"]?.number(in: 50...20000)
    }
}

extension Assignment {
    static let fields = Binding.stickFields + ["longPress", "doubleTap"]

    fileprivate init(_ source: JSONField, _ fields: [String: JSONField]) throws(Failure) {
        self.init(try Binding(source, fields))
        if let given = fields["longPress"] ?? fields["doubleTap"], main.action.kind != .button {
            throw given.refusal("only a button has a long press and a double tap.")
        }
        if let given = fields["longPress"] {
            guard main.turbo == nil || main.isToggle else {
                throw given.refusal("holding the button is its long press, so its turbo would never repeat.")
            }
            longPress = try Binding(button: given, milliseconds: 150...5000)
        }
        if let given = fields["doubleTap"] {
            doubleTap = try Binding(button: given, milliseconds: 100...1000)
        }
    }
}

extension Bindings {
    static let fields = Binding.fields + Assignment.fields + ["layers", "touch", "shake", "pad"]

    private static let padButtons = [
        "a", "b", "x", "y", "lb", "rb", "lt", "rt", "back", "start", "ls", "rs", "up", "down", "left",
        "right",
        "guide",
    ]
    private static let padSticks = ["leftstick", "rightstick", "dpad"]

    /// Takes a control's fields.
    init(_ source: JSONField, _ fields: [String: JSONField]) throws(Failure) {
        self.init(try Assignment(source, fields))
        base.main.label = nil
        let kind = base.main.action.kind
        if let given = fields["layers"] { try readLayers(given) }
        if let given = fields["touch"] {
            guard kind != .button else {
                throw given.refusal("a button has no touch. Join its actions with +, as in 'BTN_RIGHT+gyro'.")
            }
            touch = try Binding(button: given)
            guard touch?.action.runsCommand == false else {
                throw given.refusal("a command needs a press of its own, so a touch cannot run one.")
            }
        }
        if let given = fields["shake"], try given.flag() {
            guard kind == .button else { throw given.refusal("a shake can only tap a button.") }
            guard !runsCommand else {
                throw given.refusal("a phone is shaken by accident too, so this control may run no command.")
            }
            takesShake = true
        }
        if let given = fields["pad"] {
            guard kind != .touchpad else { throw given.refusal("no input of a pad works a touchpad.") }
            pad = try given.choice([.stick, .dpad].contains(kind) ? Self.padSticks : Self.padButtons)
        }
        // A browser opens it only for a finger, so only a plain tap can.
        let isKeyboard = all.contains { $0.spelling.split(separator: "+").contains("keyboard") }
        guard !isKeyboard || (all.count == 1 && base.main.spelling == "keyboard" && !takesShake && pad == nil)
        else {
            throw source.refusal("'keyboard' needs a button of its own, with no other binding.")
        }
    }

    private mutating func readLayers(_ source: JSONField) throws(Failure) {
        guard case .object(let given) = source.value else {
            throw source.wrong(expected: "an object with a binding for each layer's name")
        }
        let kind = base.main.action.kind
        for (typed, value) in given.sorted(by: { $0.key < $1.key }) where value != .null {
            guard [.button, .stick].contains(kind) else {
                throw source.refusal("only a button or a stick can change with a layer.")
            }
            let name: String
            do { name = try Action.layerName(typed) } catch { throw source.refusal(error.message) }
            guard layers[name] == nil else {
                throw source.refusal("the layer \(name.quoted) is given twice.")
            }
            let place = JSONField(path: "\(source.path).\(name)", value: value)
            let assignment = try Assignment(place, Binding.members(of: place, besides: Assignment.fields))
            guard assignment.main.action.kind == kind else {
                throw place.refusal(
                    "the control is a \(kind), which \(assignment.main.spelling.quoted) is not.")
            }
            layers[name] = assignment
        }
    }
}
