import Motion
import Sessions

private typealias Control = Profile.Control
private typealias Area = Profile.Area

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
        ].map { letter, action, area in Control(letter, letter, action, area) })

    static let shooter = Profile(
        "shooter",
        controls: [
            Control("A", "Fire", "BTN_LEFT", Area(7, 3, 5, 4)),
            Control("B", "Aim", "BTN_RIGHT", Area(7, 7, 5, 2)),
            Control("move", "Move", "stick:KEY_W,KEY_A,KEY_S,KEY_D", Area(0, 3, 7, 6)),
            Control("G", "Jump", "KEY_SPACE", Area(8, 9, 4, 3)),
            Control("H", "Crouch", "KEY_LEFTCTRL", Area(4, 9, 4, 3)),
            Control("I", "Run", "KEY_LEFTSHIFT", Area(0, 9, 4, 3)),
            Control("J", "Reload", "KEY_R", Area(8, 1, 4, 2)),
            Control("K", "Use", "KEY_E", Area(4, 1, 4, 2)),
            Control("L", "Clutch", "clutch", Area(0, 1, 4, 2)),
            Control("M", "Prev", "scroll:up", Area(4, 0, 4, 1)),
            Control("N", "Next", "scroll:down", Area(8, 0, 4, 1)),
            Control("P", "Menu", "KEY_ESC", Area(0, 0, 4, 1)),
        ])

    static let pointer = Profile(
        "pointer", mode: .pointer, tuning: tuning { $0.pointerFilter = true },
        controls: [
            Control("A", "Click", "BTN_LEFT", Area(0, 0, 8, 3)),
            Control("B", "Menu", "BTN_RIGHT", Area(8, 0, 4, 3)),
            Control("C", "Back", "KEY_LEFT", Area(0, 3, 6, 2)),
            Control("D", "Next", "KEY_RIGHT", Area(6, 3, 6, 2)),
            Control("E", "↓", "scroll:down", Area(9, 7, 3, 2)),
            Control("F", "↑", "scroll:up", Area(9, 5, 3, 2)),
            Control("touchpad", "Touchpad", "touchpad", Area(0, 5, 9, 4)),
            Control("G", "Show", "KEY_F5", Area(0, 9, 3, 1)),
            Control("H", "Esc", "KEY_ESC", Area(3, 9, 3, 1)),
            Control("I", "Hold", "clutch", Area(6, 9, 3, 1)),
            Control("J", "Centre", "recentre", Area(9, 9, 3, 1)),
            Control("M", "Play", "KEY_PLAYPAUSE", Area(0, 10, 3, 2)),
            Control("N", "Mute", "KEY_MUTE", Area(3, 10, 3, 2)),
            Control("O", "Vol-", "KEY_VOLUMEDOWN", Area(6, 10, 3, 2)),
            Control("P", "Vol+", "KEY_VOLUMEUP", Area(9, 10, 3, 2)),
        ])

    static let garage = Profile(
        "garage", mode: .off, controls: [Control("A", "Door", "command:relay.pulse", Area(1, 3, 10, 6))])

    static let gamepad = Profile(
        "gamepad", columns: 24, mode: .off,
        controls: [
            Control("A", "A", "BTN_A", Area(18, 8, 3, 3)), Control("B", "B", "BTN_B", Area(21, 5, 3, 3)),
            Control("G", "X", "BTN_X", Area(15, 5, 3, 3)), Control("H", "Y", "BTN_Y", Area(18, 2, 3, 3)),
            Control("C", "←", "BTN_DPAD_LEFT", Area(0, 8, 2, 4)),
            Control("D", "→", "BTN_DPAD_RIGHT", Area(5, 8, 2, 4)),
            Control("E", "↓", "BTN_DPAD_DOWN", Area(2, 10, 3, 2)),
            Control("F", "↑", "BTN_DPAD_UP", Area(2, 8, 3, 2)),
            Control("I", "LB", "BTN_TL", Area(4, 0, 4, 2)), Control("J", "RB", "BTN_TR", Area(16, 0, 4, 2)),
            Control("K", "LT", "trigger:left", Area(0, 0, 4, 2)),
            Control("L", "RT", "trigger:right", Area(20, 0, 4, 2)),
            Control("M", "Back", "BTN_SELECT", Area(8, 0, 4, 2)),
            Control("N", "Start", "BTN_START", Area(12, 0, 4, 2)),
            Control("O", "LS", "BTN_THUMBL", Area(8, 2, 2, 3)),
            Control("P", "RS", "BTN_THUMBR", Area(14, 2, 2, 3)),
            Control("guide", "Guide", "BTN_MODE", Area(10, 2, 4, 3)),
            Control("left", "L", "stick:left", Area(0, 2, 7, 6)),
            Control("right", "R", "stick:right", Area(8, 6, 7, 6)),
        ])

    static let wheel = Profile(
        "wheel", columns: 24, mode: .off,
        tuning: tuning {
            $0.tiltStick = .left
            $0.tiltVertical = false
        },
        controls: [
            Control("A", "A", "BTN_A", Area(14, 8, 4, 4)), Control("B", "B", "BTN_B", Area(14, 4, 4, 4)),
            Control("G", "X", "BTN_X", Area(6, 8, 4, 4)), Control("H", "Y", "BTN_Y", Area(6, 4, 4, 4)),
            Control("I", "LB", "BTN_TL", Area(0, 0, 6, 3)), Control("J", "RB", "BTN_TR", Area(18, 0, 6, 3)),
            Control("K", "Brake", "trigger:left", Area(0, 3, 6, 9)),
            Control("L", "Gas", "trigger:right", Area(18, 3, 6, 9)),
            Control("M", "Back", "BTN_SELECT", Area(7, 0, 5, 3)),
            Control("N", "Start", "BTN_START", Area(12, 0, 5, 3)),
            Control("dpad", "D-pad", "dpad", Area(10, 5, 4, 6)),
        ])

    static let wii = Profile(
        "wii", mode: .off,
        controls: [
            Control("A", "A", "BTN_A", Area(0, 4, 6, 4)), Control("B", "B", "BTN_B", Area(6, 4, 6, 4)),
            Control("C", "←", "BTN_DPAD_LEFT", Area(0, 0, 4, 4)),
            Control("D", "→", "BTN_DPAD_RIGHT", Area(8, 0, 4, 4)),
            Control("E", "↓", "BTN_DPAD_DOWN", Area(4, 2, 4, 2)),
            Control("F", "↑", "BTN_DPAD_UP", Area(4, 0, 4, 2)),
            Control("G", "1", "BTN_X", Area(0, 10, 4, 2)), Control("H", "2", "BTN_Y", Area(4, 10, 4, 2)),
            Control("M", "-", "BTN_SELECT", Area(0, 8, 4, 2)),
            Control("N", "+", "BTN_START", Area(8, 8, 4, 2)),
            Control("O", "Home", "BTN_MODE", Area(4, 8, 4, 2)),
            Control("P", "Centre", "BTN_THUMBR", Area(8, 10, 4, 2)),
        ])

    private static func tuning(_ change: (inout Tuning) -> Void) -> Tuning {
        var tuning = Tuning()
        change(&tuning)
        return tuning
    }
}
