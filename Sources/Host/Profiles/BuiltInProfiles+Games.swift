import Motion
import Sessions

extension Profile {
    static let (green, red, white, slate) = ("#5cf2b0", "#ff7a6b", "#edf1fa", "#46557c")
    static let blue = "#7cb8ff"

    static let shooter = made(
        "shooter", mode: nil,
        [
            control("A", "Fire", "BTN_LEFT", (16, 15, 8, 8), (51, 7, 9, 9), .round, "fire", colour: red),
            control("B", "Aim", "BTN_RIGHT", (11, 18, 5, 5), (44, 5, 6, 6), .round, "aim", colour: white),
            control("move", "Move", "stick:KEY_W,KEY_A,KEY_S,KEY_D", (0, 24, 12, 12), (0, 11, 18, 17)),
            control("G", "Jump", "KEY_SPACE", (19, 9, 5, 5), (53, 16, 6, 6), .round, "jump", colour: green),
            control("H", "Crouch", "KEY_LEFTCTRL", (5, 18, 5, 5), (53, 22, 6, 6), .round, "crouch"),
            control("I", "Run", "KEY_LEFTSHIFT", (0, 18, 5, 5), (1, 5, 6, 6), .round, "run"),
            control("J", "Reload", "KEY_R", (14, 10, 5, 5), (54, 1, 6, 6), .round, "reload"),
            control("K", "Use", "KEY_E", (9, 12, 5, 5), (8, 5, 6, 6), .round, "use"),
            control("L", "Pause aim", "clutch", (18, 0, 6, 4), (0, 0, 10, 4), .pill),
            control("M", "Prev", "scroll:up", (0, 12, 4, 4), (42, 0, 6, 4), .pill),
            control("N", "Next", "scroll:down", (4, 12, 4, 4), (48, 0, 6, 4), .pill),
            control("P", "Menu", "KEY_ESC", (0, 0, 6, 4), (19, 6, 6, 4), .pill),
            control("tab", "Tab", "KEY_TAB", (6, 0, 6, 4), (25, 6, 6, 4), .pill),
            control("O", "Enter", "KEY_ENTER", (12, 0, 6, 4), (31, 6, 6, 4), .pill),
            control("C", "←", "KEY_LEFT", (0, 4, 6, 4), (22, 19, 4, 4), nil, "left"),
            control("D", "→", "KEY_RIGHT", (18, 4, 6, 4), (30, 19, 4, 4), nil, "right"),
            control("E", "↓", "KEY_DOWN", (12, 4, 6, 4), (26, 23, 4, 4), nil, "down"),
            control("F", "↑", "KEY_UP", (6, 4, 6, 4), (26, 15, 4, 4), nil, "up"),
            control("look", "Look", "stick:mouse", (12, 24, 12, 12), (38, 12, 13, 16)),
        ]
    ).withPadInputs(["H": "b", "I": "ls", "J": "x", "K": "y", "L": "rs", "M": "lb", "N": "rb", "O": "back"])

    static let gamepad = made(
        "gamepad", mode: .off,
        [
            control("A", "A", "BTN_A", (16, 19, 4, 4), (50, 15, 5, 5), .round),
            control("B", "B", "BTN_B", (20, 15, 4, 4), (55, 10, 5, 5), .round),
            control("G", "X", "BTN_X", (12, 15, 4, 4), (45, 10, 5, 5), .round),
            control("H", "Y", "BTN_Y", (16, 11, 4, 4), (50, 5, 5, 5), .round),
            control("C", "←", "BTN_DPAD_LEFT", (0, 28, 4, 4), (5, 20, 4, 4), nil, "left"),
            control("D", "→", "BTN_DPAD_RIGHT", (8, 28, 4, 4), (13, 20, 4, 4), nil, "right"),
            control("E", "↓", "BTN_DPAD_DOWN", (4, 32, 4, 4), (9, 24, 4, 4), nil, "down"),
            control("F", "↑", "BTN_DPAD_UP", (4, 24, 4, 4), (9, 16, 4, 4), nil, "up"),
            control("I", "LB", "BTN_TL", (6, 6, 6, 4), (9, 0, 9, 4), .pill),
            control("J", "RB", "BTN_TR", (12, 6, 6, 4), (42, 0, 9, 4), .pill),
            control("K", "LT", "trigger:left", (0, 6, 6, 4), (0, 0, 9, 4), .pill, colour: slate),
            control("L", "RT", "trigger:right", (18, 6, 6, 4), (51, 0, 9, 4), .pill, colour: slate),
            control("M", "Back", "BTN_SELECT", (5, 1, 5, 3), (22, 6, 6, 4), .pill),
            control("N", "Start", "BTN_START", (14, 1, 5, 3), (32, 6, 6, 4), .pill),
            control("O", "LS", "BTN_THUMBL", (0, 1, 4, 3), (0, 24, 4, 4), .pill),
            control("P", "RS", "BTN_THUMBR", (20, 1, 4, 3), (56, 24, 4, 4), .pill),
            control("guide", "Guide", "BTN_MODE", (10, 1, 4, 3), (28, 6, 4, 4), .pill, "home"),
            control("left", "L", "stick:left", (0, 11, 12, 12), (0, 4, 16, 12)),
            control("right", "R", "stick:right", (12, 24, 12, 12), (39, 16, 11, 12)),
        ])

    static let wheel = made(
        "wheel", mode: .off,
        [
            control("A", "A", "BTN_A", (16, 9, 4, 4), (42, 20, 7, 7), .round),
            control("B", "B", "BTN_B", (20, 5, 4, 4), (43, 13, 6, 6), .round),
            control("G", "X", "BTN_X", (12, 5, 4, 4), (11, 6, 6, 6), .round),
            control("H", "Y", "BTN_Y", (16, 1, 4, 4), (43, 6, 6, 6), .round),
            control("I", "LB", "BTN_TL", (0, 15, 9, 4), (0, 0, 14, 5), .pill),
            control("J", "RB", "BTN_TR", (15, 15, 9, 4), (46, 0, 14, 5), .pill),
            control("K", "Brake", "trigger:left", (0, 20, 9, 16), (0, 6, 10, 22), nil, "brake", colour: red),
            control("L", "Gas", "trigger:right", (15, 20, 9, 16), (50, 6, 10, 22), nil, "gas", colour: green),
            control("M", "Back", "BTN_SELECT", (9, 24, 6, 3), (23, 6, 7, 4), .pill),
            control("N", "Start", "BTN_START", (9, 29, 6, 3), (30, 6, 7, 4), .pill),
            control("dpad", "D-pad", "dpad", (0, 1, 12, 12), (10, 15, 11, 13)),
        ]
    ) {
        $0.tiltStick = .left
        $0.tiltVertical = false
    }

    static let wii = made(
        "wii", mode: .off,
        [
            control("A", "A", "BTN_A", (2, 13, 11, 11), (50, 5, 9, 9), .round, colour: white),
            control("B", "B", "BTN_B", (14, 14, 9, 9), (42, 8, 7, 7), .round, colour: blue),
            control("C", "←", "BTN_DPAD_LEFT", (6, 4, 4, 4), (1, 13, 5, 6), nil, "left"),
            control("D", "→", "BTN_DPAD_RIGHT", (14, 4, 4, 4), (11, 13, 5, 6), nil, "right"),
            control("E", "↓", "BTN_DPAD_DOWN", (10, 8, 4, 4), (6, 19, 5, 6), nil, "down"),
            control("F", "↑", "BTN_DPAD_UP", (10, 0, 4, 4), (6, 7, 5, 6), nil, "up"),
            control("G", "1", "BTN_X", (1, 30, 6, 6), (42, 18, 8, 8), .round, colour: slate),
            control("H", "2", "BTN_Y", (8, 30, 6, 6), (51, 16, 8, 8), .round, colour: slate),
            control("M", "Minus", "BTN_SELECT", (2, 25, 6, 4), (22, 6, 5, 4), .pill, "minus"),
            control("N", "Plus", "BTN_START", (16, 25, 6, 4), (33, 6, 5, 4), .pill, "plus"),
            control("O", "Home", "BTN_MODE", (9, 25, 6, 4), (27, 6, 6, 4), .pill, "home"),
            control("P", "Centre", "BTN_THUMBR", (16, 31, 7, 4), (25, 24, 10, 4), .pill),
        ])

    /// By id, for the controls whose action suggests no input of a clip-on pad.
    private func withPadInputs(_ inputs: [String: String]) -> Profile {
        var result = self
        for index in controls.indices { result.controls[index].bindings.pad = inputs[controls[index].id] }
        return result
    }
}
