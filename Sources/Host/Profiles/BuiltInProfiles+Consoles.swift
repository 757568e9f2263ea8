import Sessions

extension Profile {
    /// Its motion goes to the game as it is, so none moves the mouse.
    static let dualsense: Profile = {
        var profile = made(
            "dualsense", mode: .off,
            [
                control(
                    "A", "✕", "BTN_A", (16, 19, 4, 4), (50, 15, 5, 5), .round, "close", colour: blue),
                control(
                    "B", "○", "BTN_B", (20, 15, 4, 4), (55, 10, 5, 5), .round, "circle", colour: red),
                control(
                    "G", "□", "BTN_X", (12, 15, 4, 4), (45, 10, 5, 5), .round, "square", colour: "#f5a3e0"),
                control(
                    "H", "△", "BTN_Y", (16, 11, 4, 4), (50, 5, 5, 5), .round, "triangle", colour: green),
                control("C", "←", "BTN_DPAD_LEFT", (0, 28, 4, 4), (5, 20, 4, 4), nil, "left"),
                control("D", "→", "BTN_DPAD_RIGHT", (8, 28, 4, 4), (13, 20, 4, 4), nil, "right"),
                control("E", "↓", "BTN_DPAD_DOWN", (4, 32, 4, 4), (9, 24, 4, 4), nil, "down"),
                control("F", "↑", "BTN_DPAD_UP", (4, 24, 4, 4), (9, 16, 4, 4), nil, "up"),
                control("I", "L1", "BTN_TL", (6, 7, 6, 4), (9, 0, 9, 4), .pill),
                control("J", "R1", "BTN_TR", (12, 7, 6, 4), (42, 0, 9, 4), .pill),
                control("K", "L2", "trigger:left", (0, 7, 6, 4), (0, 0, 9, 4), .pill, colour: slate),
                control("L", "R2", "trigger:right", (18, 7, 6, 4), (51, 0, 9, 4), .pill, colour: slate),
                control("M", "Create", "BTN_SELECT", (0, 0, 6, 3), (16, 5, 6, 4), .pill),
                control("N", "Options", "BTN_START", (18, 0, 6, 3), (38, 5, 6, 4), .pill),
                control("O", "L3", "BTN_THUMBL", (0, 3, 3, 3), (0, 24, 4, 4), .pill),
                control("P", "R3", "BTN_THUMBR", (21, 3, 3, 3), (56, 24, 4, 4), .pill),
                control("guide", "PS", "BTN_MODE", (3, 3, 3, 3), (27, 17, 6, 4), .pill, "home"),
                control("mute", "Mute", "BTN_MUTE", (18, 3, 3, 3), (27, 23, 6, 4), .pill, "mute"),
                control("touchpad", "Touchpad", "touchpad:gamepad", (6, 0, 12, 7), (22, 5, 16, 10)),
                control("left", "L", "stick:left", (0, 11, 12, 12), (0, 4, 16, 12)),
                control("right", "R", "stick:right", (12, 24, 12, 12), (39, 16, 11, 12)),
            ])
        profile.gamepadKind = .dualsense
        return profile
    }()

    /// The phone is the Wii Remote. The Nunchuk has no motion of its own, so a button shakes it.
    static let nunchuk = made(
        "nunchuk", mode: .off,
        [
            control("A", "A", "BTN_A", (15, 18, 9, 9), (50, 13, 10, 10), .round, colour: white),
            control("B", "B", "BTN_B", (15, 28, 8, 8), (41, 19, 9, 9), .round, colour: blue),
            control("C", "←", "BTN_DPAD_LEFT", (12, 8, 4, 4), (46, 4, 4, 4), nil, "left"),
            control("D", "→", "BTN_DPAD_RIGHT", (20, 8, 4, 4), (54, 4, 4, 4), nil, "right"),
            control("E", "↓", "BTN_DPAD_DOWN", (16, 12, 4, 4), (50, 8, 4, 4), nil, "down"),
            control("F", "↑", "BTN_DPAD_UP", (16, 4, 4, 4), (50, 0, 4, 4), nil, "up"),
            control("G", "1", "BTN_X", (0, 5, 5, 5), (1, 5, 6, 6), .round, colour: slate),
            control("H", "2", "BTN_Y", (6, 5, 5, 5), (10, 5, 6, 6), .round, colour: slate),
            control("I", "C", "BTN_TL", (0, 17, 7, 5), (9, 0, 9, 5), .pill, colour: white),
            control("K", "Z", "BTN_TL2", (7, 17, 7, 5), (0, 0, 9, 5), .pill, colour: white),
            control("M", "Minus", "BTN_SELECT", (0, 0, 6, 4), (22, 6, 5, 4), .pill, "minus"),
            control("N", "Plus", "BTN_START", (12, 0, 6, 4), (33, 6, 5, 4), .pill, "plus"),
            control("O", "Home", "BTN_MODE", (6, 0, 6, 4), (27, 6, 6, 4), .pill, "home"),
            control("P", "Centre", "BTN_THUMBR", (18, 0, 6, 4), (32, 24, 7, 4), .pill),
            control("L", "Shake", "BTN_THUMBL", (2, 12, 8, 4), (21, 24, 7, 4), .pill),
            control("stick", "Stick", "stick:left", (0, 22, 14, 14), (0, 11, 17, 17)),
        ])
}
