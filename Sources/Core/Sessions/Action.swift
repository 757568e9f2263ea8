import Basics
import Motion

/// What a control does. docs/reference/profiles.md lists how each is written.
package enum Action: Equatable, Sendable {
    package static let chordLimit = 8

    /// The pages list these too, as `Kind` in host.js.
    package enum Kind: String, Sendable {
        case button, stick, dpad, trigger, touchpad
    }

    /// Also `keyboard`, which is the page's business.
    case nothing
    /// Pressed in this order, and released in the reverse.
    case chord([KeyCode])
    /// Notches, rightward and upward.
    case scroll(dx: Int32, dy: Int32)
    case recentre
    case clutch
    case command(String)
    case touchpad
    /// Its fingers travel in a record of their own. Pressing it clicks it.
    case gamepadTouchpad
    /// Up, left, down, right.
    case directions([KeyCode])
    /// The same, on a cross.
    case dpad([KeyCode])
    case stick(Side)
    case trigger(Side)
    case mouseStick
    case flickStick
    /// In a profile that has it, motion works only while it is held.
    case gyro
    case layer(String)
    /// Actions of a button, begun in this order and ended in the reverse.
    case several([Action])

    private static let named: KeyValuePairs<String, Action> = [
        "none": .nothing, "recentre": .recentre, "recenter": .recentre, "clutch": .clutch,
        "keyboard": .nothing, "touchpad": .touchpad, "gyro": .gyro, "stick:mouse": .mouseStick,
        "stick:flick": .flickStick, "touchpad:gamepad": .gamepadTouchpad,
        "scroll:up": .scroll(dx: 0, dy: 1), "scroll:down": .scroll(dx: 0, dy: -1),
        "scroll:left": .scroll(dx: -1, dy: 0), "scroll:right": .scroll(dx: 1, dy: 0),
        "stick:left": .stick(.left), "stick:right": .stick(.right),
        "trigger:left": .trigger(.left), "trigger:right": .trigger(.right),
        "dpad": .dpad(["UP", "LEFT", "DOWN", "RIGHT"].compactMap { KeyCode(name: "BTN_DPAD_" + $0) }),
    ]

    /// Whether the text is meant as a key, and not as another kind of action.
    static func isKey(_ text: String) -> Bool {
        let compact = text.lowercased().filter { !$0.isWhitespace }
        return !named.contains { $0.key == compact }
            && !["command:", "layer:", "stick:"].contains(where: compact.hasPrefix)
    }

    /// Anything but a list of actions.
    static func readOne(_ text: String) throws(Failure) -> (action: Action, spelling: String) {
        let compact = text.lowercased().filter { !$0.isWhitespace }
        if let action = named.first(where: { $0.key == compact })?.value {
            return (action, action == .recentre ? "recentre" : compact)
        }
        if compact.hasPrefix("command:") {
            let name = String(compact.dropFirst("command:".count))
            guard (1...64).contains(name.count), name.allSatisfy({ $0.isASCII && ($0.isLetter || $0 == ".") })
            else {
                throw Failure(
                    .badArguments, "\(text.quoted) names no command. Write it as in 'command:relay.pulse'.")
            }
            return (.command(name), compact)
        }
        if compact.hasPrefix("layer:") {
            let name = try layerName(String(text.drop { $0 != ":" }.dropFirst()))
            return (.layer(name), "layer:" + name)
        }
        if compact.hasPrefix("stick:"), compact.contains(",") {
            let names = compact.dropFirst("stick:".count).split(
                separator: ",", omittingEmptySubsequences: false)
            guard names.count == 4 else {
                throw Failure(.badArguments, "\(text.quoted) needs four keys: up, left, down and right.")
            }
            return (.directions(try names.map(key)), "stick:" + names.map(spelling).joined(separator: ","))
        }
        let names = text.split(separator: "+", omittingEmptySubsequences: false).map(\.trimmed)
        guard names.count <= chordLimit else {
            throw Failure(.badArguments, "\(text.quoted) has more than the limit of \(chordLimit) keys.")
        }
        return (.chord(try names.map(key)), names.map(spelling).joined(separator: "+"))
    }

    private static func spelling(ofKey name: some StringProtocol) -> String {
        (try? KeyCode.character(named: name))?.description ?? name.uppercased()
    }

    private static func key(_ name: some StringProtocol) throws(Failure) -> KeyCode {
        guard let key = try KeyCode.character(named: name) ?? KeyCode(name: String(name)) else {
            let name = String(name)
            let candidates = KeyCode.names + named.map(\.key)
            // People write Ctrl for KEY_LEFTCTRL.
            let bare = name.uppercased().hasPrefix("KEY_") ? String(name.dropFirst(4)) : name
            let completed = ["KEY_", "KEY_LEFT", "BTN_"].map { $0 + bare.uppercased() }.first(
                where: candidates.contains)
            let hint = suggestion(for: completed ?? name, among: candidates)
            throw Failure(
                .badArguments,
                "\(name.quoted) is no key or action.\(hint.isEmpty ? " Keys have evdev names, such as KEY_SPACE." : hint)"
            )
        }
        guard key.kind != nil else {
            throw Failure(.badArguments, "None of the virtual devices has \(name.quoted).")
        }
        return key
    }

    // What follows has no `default`, so that the compiler asks about each new action.

    /// How a page draws and steers it. A frame's axes drive every kind but a button.
    package var kind: Kind {
        switch self {
        case .nothing, .chord, .scroll, .recentre, .clutch, .command, .gyro, .layer, .several: .button
        case .touchpad, .gamepadTouchpad: .touchpad
        case .directions, .stick, .mouseStick, .flickStick: .stick
        case .dpad: .dpad
        case .trigger: .trigger
        }
    }

    /// Only an admin may make such a control, and only it takes arguments.
    package var runsCommand: Bool {
        switch self {
        case .command: true
        case .several(let parts): parts.contains(where: \.runsCommand)
        case .mouseStick, .flickStick, .gyro, .layer, .gamepadTouchpad: false
        case .nothing, .chord, .scroll, .recentre, .clutch, .touchpad, .directions, .dpad, .stick, .trigger:
            false
        }
    }

    var needsGamepad: Bool {
        switch self {
        case .stick, .trigger, .gamepadTouchpad: true
        case .several(let parts): parts.contains(where: \.needsGamepad)
        case .mouseStick, .flickStick, .gyro, .layer: false
        case .chord(let keys), .directions(let keys), .dpad(let keys):
            keys.contains { $0.kind == .gamepadButton }
        case .nothing, .scroll, .recentre, .clutch, .command, .touchpad: false
        }
    }
}
