import CEvdev

/// A key, a mouse button or a gamepad button, by its evdev code.
package struct KeyCode: Hashable, Sendable, CustomStringConvertible {
    package enum Kind: Sendable {
        case key, mouseButton, gamepadButton
    }

    static let count = Int(KEY_CNT)

    /// A DualSense's buttons that evdev has no names for.
    package static var touchpad: KeyCode { KeyCode(BTN_TRIGGER_HAPPY1) }
    package static var mute: KeyCode { KeyCode(BTN_TRIGGER_HAPPY2) }
    private static let ownNames = [touchpad: "BTN_TOUCHPAD", mute: "BTN_MUTE"]

    package let raw: UInt16

    package init(_ code: Int32) { raw = UInt16(code) }

    /// Takes a name such as `KEY_A` or `BTN_LEFT`, in any letter case.
    package init?(name: String) {
        if let own = Self.ownNames.first(where: { $0.value == name.uppercased() }) {
            self = own.key
            return
        }
        let code = libevdev_event_code_from_name_n(
            UInt32(EV_KEY), name.uppercased(), name.uppercased().utf8.count)
        guard code >= 0, !name.contains("\0") else { return nil }
        self.init(code)
    }

    /// Nil if none of the virtual devices has it.
    package var kind: Kind? {
        switch Int32(raw) {
        case KEY_ESC...KEY_MICMUTE: .key
        case BTN_LEFT...BTN_EXTRA: .mouseButton
        case BTN_C, BTN_Z: nil
        case BTN_SOUTH...BTN_THUMBR, BTN_DPAD_UP...BTN_DPAD_RIGHT, BTN_TRIGGER_HAPPY1...BTN_TRIGGER_HAPPY2:
            .gamepadButton
        default: isCharacter ? .key : nil
        }
    }

    /// The names of all that can be sent. The face buttons go by their letters, as games show them.
    package static var names: [String] {
        let letters = [BTN_SOUTH: "BTN_A", BTN_EAST: "BTN_B", BTN_NORTH: "BTN_X", BTN_WEST: "BTN_Y"]
        return (0..<KEY_CNT).filter { KeyCode($0).kind != nil }.compactMap { letters[$0] ?? KeyCode($0).name }
    }

    private var name: String? {
        Self.ownNames[self]
            ?? libevdev_event_code_get_name(UInt32(EV_KEY), UInt32(raw)).map { String(cString: $0) }
    }

    package var description: String { characterName ?? name ?? "key \(raw)" }
}
