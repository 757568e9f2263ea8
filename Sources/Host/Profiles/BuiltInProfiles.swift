import Motion
import Sessions

private typealias Area = Profile.Area

/// Every host reads all of these as it starts, so no misspelt action gets past a test.
private func control(_ id: String, _ label: String, _ action: String, _ area: Area) -> Profile.Control {
    Profile.Control(id, label, try! Action.read(action), area)
}

/// The profiles that every host has. Each gives its main buttons the ids A to P, for classic clients.
extension Profile {
    package static let builtIn = [classic, shooter, pointer, garage, gamepad, wheel, wii]

    package static let classic = Profile(
        "classic",
        controls: [
            ("A", "BTN_LEFT", Area(0, 0, 6, 4)), ("B", "BTN_RIGHT", Area(6, 0, 6, 4)),
            ("C", "KEY_LEFT", Area(0, 10, 4, 2)), ("D", "KEY_RIGHT", Area(8, 10, 4, 2)),
            ("E", "KEY_DOWN", Area(4, 10, 4, 2)), ("F", "KEY_UP", Area(4, 8, 4, 2)),
            ("G", "KEY_I", Area(0, 8, 4, 2)), ("H", "KEY_J", Area(8, 8, 4, 2)),
            ("I", "KEY_A", Area(0, 4, 3, 2)), ("J", "KEY_B", Area(3, 4, 3, 2)),
            ("K", "KEY_C", Area(6, 4, 3, 2)), ("L", "KEY_D", Area(9, 4, 3, 2)),
            ("M", "KEY_E", Area(0, 6, 3, 2)), ("N", "KEY_F", Area(3, 6, 3, 2)),
            ("O", "KEY_G", Area(6, 6, 3, 2)), ("P", "KEY_H", Area(9, 6, 3, 2)),
        ].map { letter, action, area in control(letter, letter, action, area) })

    static let shooter = Profile(
        "shooter",
        controls: [
            control("A", "Fire", "BTN_LEFT", Area(7, 3, 5, 4)),
            control("B", "Aim", "BTN_RIGHT", Area(7, 7, 5, 2)),
            control("move", "Move", "stick:KEY_W,KEY_A,KEY_S,KEY_D", Area(0, 3, 7, 6)),
            control("G", "Jump", "KEY_SPACE", Area(8, 9, 4, 3)),
            control("H", "Crouch", "KEY_LEFTCTRL", Area(4, 9, 4, 3)),
            control("I", "Run", "KEY_LEFTSHIFT", Area(0, 9, 4, 3)),
            control("J", "Reload", "KEY_R", Area(8, 1, 4, 2)),
            control("K", "Use", "KEY_E", Area(4, 1, 4, 2)),
            control("L", "Clutch", "clutch", Area(0, 1, 4, 2)),
            control("M", "Prev", "scroll:up", Area(4, 0, 4, 1)),
            control("N", "Next", "scroll:down", Area(8, 0, 4, 1)),
            control("P", "Menu", "KEY_ESC", Area(0, 0, 4, 1)),
        ])

    static let pointer = Profile(
        "pointer", mode: .pointer, tuning: tuning { $0.pointerFilter = true },
        controls: [
            control("A", "Click", "BTN_LEFT", Area(0, 0, 8, 3)),
            control("B", "Menu", "BTN_RIGHT", Area(8, 0, 4, 3)),
            control("C", "Back", "KEY_LEFT", Area(0, 3, 6, 2)),
            control("D", "Next", "KEY_RIGHT", Area(6, 3, 6, 2)),
            control("E", "↓", "scroll:down", Area(9, 7, 3, 2)),
            control("F", "↑", "scroll:up", Area(9, 5, 3, 2)),
            control("touchpad", "Touchpad", "touchpad", Area(0, 5, 9, 4)),
            control("G", "Show", "KEY_F5", Area(0, 9, 3, 1)),
            control("H", "Esc", "KEY_ESC", Area(3, 9, 3, 1)),
            control("I", "Hold", "clutch", Area(6, 9, 3, 1)),
            control("J", "Centre", "recentre", Area(9, 9, 3, 1)),
            control("M", "Play", "KEY_PLAYPAUSE", Area(0, 10, 3, 2)),
            control("N", "Mute", "KEY_MUTE", Area(3, 10, 3, 2)),
            control("O", "Vol-", "KEY_VOLUMEDOWN", Area(6, 10, 3, 2)),
            control("P", "Vol+", "KEY_VOLUMEUP", Area(9, 10, 3, 2)),
        ])

    static let garage = Profile(
        "garage", mode: .off, controls: [control("A", "Door", "command:relay.pulse", Area(1, 3, 10, 6))])

    static let gamepad = Profile(
        "gamepad", columns: 24, mode: .off,
        controls: [
            control("A", "A", "BTN_A", Area(18, 8, 3, 3)), control("B", "B", "BTN_B", Area(21, 5, 3, 3)),
            control("G", "X", "BTN_X", Area(15, 5, 3, 3)), control("H", "Y", "BTN_Y", Area(18, 2, 3, 3)),
            control("C", "←", "BTN_DPAD_LEFT", Area(0, 8, 2, 4)),
            control("D", "→", "BTN_DPAD_RIGHT", Area(5, 8, 2, 4)),
            control("E", "↓", "BTN_DPAD_DOWN", Area(2, 10, 3, 2)),
            control("F", "↑", "BTN_DPAD_UP", Area(2, 8, 3, 2)),
            control("I", "LB", "BTN_TL", Area(4, 0, 4, 2)), control("J", "RB", "BTN_TR", Area(16, 0, 4, 2)),
            control("K", "LT", "trigger:left", Area(0, 0, 4, 2)),
            control("L", "RT", "trigger:right", Area(20, 0, 4, 2)),
            control("M", "Back", "BTN_SELECT", Area(8, 0, 4, 2)),
            control("N", "Start", "BTN_START", Area(12, 0, 4, 2)),
            control("O", "LS", "BTN_THUMBL", Area(8, 2, 2, 3)),
            control("P", "RS", "BTN_THUMBR", Area(14, 2, 2, 3)),
            control("guide", "Guide", "BTN_MODE", Area(10, 2, 4, 3)),
            control("left", "L", "stick:left", Area(0, 2, 7, 6)),
            control("right", "R", "stick:right", Area(8, 6, 7, 6)),
        ])

    static let wheel = Profile(
        "wheel", columns: 24, mode: .off,
        tuning: tuning {
            $0.tiltStick = .left
            $0.tiltVertical = false
        },
        controls: [
            control("A", "A", "BTN_A", Area(14, 8, 4, 4)), control("B", "B", "BTN_B", Area(14, 4, 4, 4)),
            control("G", "X", "BTN_X", Area(6, 8, 4, 4)), control("H", "Y", "BTN_Y", Area(6, 4, 4, 4)),
            control("I", "LB", "BTN_TL", Area(0, 0, 6, 3)), control("J", "RB", "BTN_TR", Area(18, 0, 6, 3)),
            control("K", "Brake", "trigger:left", Area(0, 3, 6, 9)),
            control("L", "Gas", "trigger:right", Area(18, 3, 6, 9)),
            control("M", "Back", "BTN_SELECT", Area(7, 0, 5, 3)),
            control("N", "Start", "BTN_START", Area(12, 0, 5, 3)),
            control("dpad", "D-pad", "dpad", Area(10, 5, 4, 6)),
        ])

    static let wii = Profile(
        "wii", mode: .off,
        controls: [
            control("A", "A", "BTN_A", Area(0, 4, 6, 4)), control("B", "B", "BTN_B", Area(6, 4, 6, 4)),
            control("C", "←", "BTN_DPAD_LEFT", Area(0, 0, 4, 4)),
            control("D", "→", "BTN_DPAD_RIGHT", Area(8, 0, 4, 4)),
            control("E", "↓", "BTN_DPAD_DOWN", Area(4, 2, 4, 2)),
            control("F", "↑", "BTN_DPAD_UP", Area(4, 0, 4, 2)),
            control("G", "1", "BTN_X", Area(0, 10, 4, 2)), control("H", "2", "BTN_Y", Area(4, 10, 4, 2)),
            control("M", "-", "BTN_SELECT", Area(0, 8, 4, 2)),
            control("N", "+", "BTN_START", Area(8, 8, 4, 2)),
            control("O", "Home", "BTN_MODE", Area(4, 8, 4, 2)),
            control("P", "Centre", "BTN_THUMBR", Area(8, 10, 4, 2)),
        ])

    private static func tuning(_ change: (inout Tuning) -> Void) -> Tuning {
        var tuning = Tuning()
        change(&tuning)
        return tuning
    }
}
