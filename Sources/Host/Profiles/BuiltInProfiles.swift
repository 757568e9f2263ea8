import Motion
import Sessions

/// The profiles that every host has. Each gives its main buttons the ids A to P, for classic clients.
///
/// On the smallest phones a control needs 3 × 3 upright cells, or 4 × 4 sideways ones, to be 44 px. A thumb reaches
/// 15 sideways columns. The top 4 rows of columns 19 to 41 stay free for the page's own buttons.
extension Profile {
    package static let builtIn = [
        classic, shooter, pointer, garage, gamepad, wheel, wii, desktop, slides, dualsense, nunchuk,
    ]

    /// Upright, its buttons are where the classic remote has them.
    package static let classic = Profile(
        "classic", sideways: sidewaysGrid,
        controls: [
            control("A", "Click", "BTN_LEFT", (0, 0, 6, 4), (47, 11, 13, 17), .square, "click"),
            control("B", "Right click", "BTN_RIGHT", (6, 0, 6, 4), (47, 0, 13, 11), .square, "right-click"),
            control("C", "←", "KEY_LEFT", (0, 10, 4, 2), (0, 16, 6, 6), nil, "left"),
            control("D", "→", "KEY_RIGHT", (8, 10, 4, 2), (12, 16, 6, 6), nil, "right"),
            control("E", "↓", "KEY_DOWN", (4, 10, 4, 2), (6, 22, 6, 6), nil, "down"),
            control("F", "↑", "KEY_UP", (4, 8, 4, 2), (6, 10, 6, 6), nil, "up"),
            control("G", "I", "KEY_I", (0, 8, 4, 2), (0, 0, 9, 8), .square),
            control("H", "J", "KEY_J", (8, 8, 4, 2), (9, 0, 9, 8), .square),
            control("I", "A", "KEY_A", (0, 4, 3, 2), (19, 11, 7, 8), .square),
            control("J", "B", "KEY_B", (3, 4, 3, 2), (26, 11, 7, 8), .square),
            control("K", "C", "KEY_C", (6, 4, 3, 2), (33, 11, 7, 8), .square),
            control("L", "D", "KEY_D", (9, 4, 3, 2), (40, 11, 7, 8), .square),
            control("M", "E", "KEY_E", (0, 6, 3, 2), (19, 19, 7, 9), .square),
            control("N", "F", "KEY_F", (3, 6, 3, 2), (26, 19, 7, 9), .square),
            control("O", "G", "KEY_G", (6, 6, 3, 2), (33, 19, 7, 9), .square),
            control("P", "H", "KEY_H", (9, 6, 3, 2), (40, 19, 7, 9), .square),
        ])

    static let garage = made(
        "garage", mode: .off,
        [control("A", "Door", "command:relay.pulse", (2, 10, 20, 22), (6, 6, 48, 20), .square, "door")])

    typealias Cells = (x: Int, y: Int, width: Int, height: Int)

    private static let sidewaysGrid = GridSize(columns: 60, rows: 28)

    static func made(
        _ name: String, mode: MotionMode?, _ controls: [Control], tune: (inout Tuning) -> Void = { _ in }
    ) -> Profile {
        var tuning = Tuning()
        tune(&tuning)
        return Profile(
            name, columns: 24, rows: 36, sideways: sidewaysGrid, mode: mode, tuning: tuning,
            controls: controls)
    }

    /// Every host reads all of these as it starts, so no misspelt action gets past a test.
    static func control(
        _ id: String, _ label: String, _ action: String, _ upright: Cells, _ sideways: Cells,
        _ shape: Look.Shape? = nil, _ icon: String? = nil, colour: String? = nil
    ) -> Control {
        func area(_ cells: Cells) -> Area { Area(cells.x, cells.y, cells.width, cells.height) }
        return Control(
            id, label, try! Action.read(action), area(upright), sideways: area(sideways),
            look: Look(colour: colour, shape: shape, icon: icon))
    }
}
