import Basics

/// An action, and the manner in which a control works it. docs/reference/bindings.md describes each field.
package struct Binding: Equatable, Sendable {
    package let action: Action
    /// The action, as `Action.read` spells it.
    package let spelling: String
    /// Nil for a control's own binding, which has the control's.
    package var label: String?
    /// For a command.
    package var arguments: JSONValue?
    package var isToggle = false
    /// Presses a second.
    package var turbo: Double?
    /// How long a long press takes, or how long a double tap may.
    package var milliseconds: Double?
    package var deadZone: Double?
    package var curve: Double?
    /// Mouse counts a second.
    package var speed: Double?

    package init(_ read: (action: Action, spelling: String)) { (action, spelling) = read }

    /// Toggles of one name are on and off together, so one button can end what another began.
    package var toggleName: String? { isToggle ? "\(spelling) \(turbo ?? 0)" : nil }
}

/// What a control does in one layer, or outside them all.
package struct Assignment: Equatable, Sendable {
    package var main: Binding
    package var longPress: Binding?
    package var doubleTap: Binding?

    package init(_ main: Binding) { self.main = main }

    package var all: [Binding] { [main, longPress, doubleTap].compactMap { $0 } }

    fileprivate mutating func removeArguments() {
        main.arguments = nil
        longPress?.arguments = nil
        doubleTap?.arguments = nil
    }
}

/// All that one control does, and what besides a finger works it.
package struct Bindings: Equatable, Sendable {
    package static let layerLimit = 8

    package var base: Assignment
    package var layers: [String: Assignment] = [:]
    /// Held while a finger is on an analogue control.
    package var touch: Binding?
    package var takesShake = false
    /// An input of a pad that is joined to the phone. Only the page reads it.
    package var pad: String?

    package init(_ base: Assignment) { self.base = base }

    /// Every rule about commands goes through this, so that none is missed in a layer or a long press.
    package var all: [Binding] {
        base.all + layers.sorted { $0.key < $1.key }.flatMap(\.value.all) + (touch.map { [$0] } ?? [])
    }

    package var runsCommand: Bool { all.contains(where: \.action.runsCommand) }

    package var withoutArguments: Bindings {
        var result = self
        result.base.removeArguments()
        for name in layers.keys { result.layers[name]?.removeArguments() }
        result.touch?.arguments = nil
        return result
    }
}
