import Basics
import Sessions

extension Binding {
    /// Only what was given.
    fileprivate var members: Members {
        present([
            ("label", label.map(JSONValue.text)), ("action", .text(spelling)), ("arguments", arguments),
            ("toggle", isToggle ? .bool(true) : nil), ("turbo", turbo.map(JSONValue.number)),
            ("ms", milliseconds.map(JSONValue.number)), ("deadZone", deadZone.map(JSONValue.number)),
            ("curve", curve.map(JSONValue.number)), ("speed", speed.map(JSONValue.number)),
        ])
    }
}

extension Assignment {
    fileprivate var members: Members {
        main.members
            + present([
                ("longPress", longPress.map { object($0.members) }),
                ("doubleTap", doubleTap.map { object($0.members) }),
            ])
    }
}

extension Bindings {
    /// A control's fields, from `action` on.
    var members: Members {
        base.members
            + present([
                ("layers", layers.isEmpty ? nil : .object(layers.mapValues { object($0.members) })),
                ("touch", touch.map { object($0.members) }), ("shake", takesShake ? .bool(true) : nil),
                ("pad", pad.map(JSONValue.text)),
            ])
    }
}
