import Motion
import Sessions

extension Profile {
    /// Its pointer is absolute, so the desktop's acceleration cannot spoil it.
    static let desktop = made(
        "desktop", mode: .pointer,
        clicks + media + [
            control("touchpad", "Touchpad", "touchpad", (0, 12, 20, 16), (32, 5, 28, 23)),
            control("C", "←", "KEY_LEFT", (12, 0, 4, 4), (42, 0, 6, 5), .square, "left"),
            control("D", "→", "KEY_RIGHT", (16, 0, 4, 4), (48, 0, 6, 5), .square, "right"),
            control(
                "E", "Scroll down", "scroll:down", (20, 15, 4, 7), (20, 13, 6, 8), .square, "scroll-down"),
            control("F", "Scroll up", "scroll:up", (20, 8, 4, 7), (20, 5, 6, 8), .square, "scroll-up"),
            control("G", "Enter", "KEY_ENTER", (20, 0, 4, 4), (54, 0, 6, 5), .square, "enter"),
            control("H", "Esc", "KEY_ESC", (0, 0, 4, 4), (0, 0, 6, 5), .square),
            control("I", "Apps", "KEY_LEFTMETA", (4, 0, 4, 4), (6, 0, 6, 5), .square, "apps"),
            control("J", "Centre", "recentre", (20, 22, 4, 6), (20, 21, 6, 7), .square, "centre"),
            control("K", "Back", "KEY_BACK", (8, 0, 4, 4), (12, 0, 6, 5), .square, "back"),
            control("keyboard", "Keyboard", "keyboard", (0, 8, 5, 4), (26, 23, 6, 5), .square, "keyboard"),
            control("copy", "Copy", "KEY_LEFTCTRL+char:c", (5, 8, 5, 4), (26, 5, 6, 6), .square, "copy"),
            control("paste", "Paste", "KEY_LEFTCTRL+char:v", (10, 8, 5, 4), (26, 11, 6, 6), .square, "paste"),
            control("undo", "Undo", "KEY_LEFTCTRL+char:z", (15, 8, 5, 4), (26, 17, 6, 6), .square, "undo"),
        ]
    ) { $0.pointerFilter = true }

    static let pointer = made(
        "pointer", mode: .pointer,
        clicks + [
            control("C", "Back", "KEY_LEFT", (0, 22, 12, 6), (26, 20, 17, 8), .square, "left"),
            control("D", "Next", "KEY_RIGHT", (12, 22, 12, 6), (43, 20, 17, 8), .square, "right"),
            control(
                "E", "Scroll down", "scroll:down", (20, 15, 4, 7), (20, 16, 6, 12), .square, "scroll-down"),
            control("F", "Scroll up", "scroll:up", (20, 8, 4, 7), (20, 5, 6, 11), .square, "scroll-up"),
            control("touchpad", "Touchpad", "touchpad", (0, 8, 20, 14), (26, 5, 34, 15)),
            control("G", "Show", "KEY_F5", (0, 0, 6, 4), (0, 0, 9, 5), .square, "show"),
            control("H", "Esc", "KEY_ESC", (6, 0, 6, 4), (9, 0, 9, 5), .square),
            control("I", "Hold", "clutch", (12, 0, 6, 4), (42, 0, 9, 5), .square, "pause"),
            control("J", "Centre", "recentre", (18, 0, 6, 4), (51, 0, 9, 5), .square, "centre"),
        ] + media
    ) { $0.pointerFilter = true }

    /// Its keys are those that a presenter's clicker sends. The cursor rests unless the speaker points.
    static let slides = made(
        "slides", mode: .pointer,
        [
            control(
                "A", "Next", "KEY_PAGEDOWN", (0, 21, 24, 15), (40, 5, 20, 23), .square, "right",
                colour: green),
            control(
                "B", "Back", "KEY_PAGEUP", (0, 14, 24, 7), (0, 5, 18, 23), .square, "left", colour: slate),
            control("G", "Show", "KEY_F5", (0, 0, 8, 5), (0, 0, 9, 5), .square, "show"),
            control("H", "End", "KEY_ESC", (16, 0, 8, 5), (51, 0, 9, 5), .square, "close"),
            control("I", "Blank", "char:b", (8, 0, 8, 5), (9, 0, 9, 5), .square, "blank"),
            control("J", "Hold to point", "recentre+gyro", (0, 5, 24, 9), (18, 5, 22, 23), .square, "fire"),
        ]
    ) { $0.pointerFilter = true }

    private static let clicks = [
        control("A", "Click", "BTN_LEFT", (0, 28, 15, 8), (0, 13, 14, 15), .square, "click"),
        control("B", "Right click", "BTN_RIGHT", (15, 28, 9, 8), (0, 5, 14, 8), .square, "right-click"),
    ]

    private static let media = [
        control("M", "Play", "KEY_PLAYPAUSE", (0, 4, 6, 4), (14, 5, 6, 6), .square, "play-pause"),
        control("N", "Mute", "KEY_MUTE", (6, 4, 6, 4), (14, 23, 6, 5), .square, "mute"),
        control("O", "Quieter", "KEY_VOLUMEDOWN", (12, 4, 6, 4), (14, 17, 6, 6), .square, "volume-down"),
        control("P", "Louder", "KEY_VOLUMEUP", (18, 4, 6, 4), (14, 11, 6, 6), .square, "volume-up"),
    ]
}
