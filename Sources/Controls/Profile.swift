import Wire

/// A controller: a grid of controls, and what each one does.
package struct Profile: Codable, Equatable, Sendable {
    package struct Control: Codable, Equatable, Sendable {
        package var id: String
        package var label: String
        /// An evdev key name.
        package var action: String
        /// In cells, from the top left.
        package var x: Int
        package var y: Int
        package var width: Int
        package var height: Int
    }

    package var name: String
    /// Frames name it, so that a press made on another layout hits nothing. Never 0.
    package var revision: UInt32
    package var columns: Int
    package var rows: Int
    package var controls: [Control]

    package static let classic: Profile = {
        let actions = [
            "BTN_LEFT", "BTN_RIGHT", "KEY_LEFT", "KEY_RIGHT", "KEY_DOWN", "KEY_UP", "KEY_I", "KEY_J",
            "KEY_A", "KEY_B", "KEY_C", "KEY_D", "KEY_E", "KEY_F", "KEY_G", "KEY_H",
        ]
        let bands: [(letters: [Character], y: Int, height: Int)] = [
            (Array("AB"), 0, 4), (Array("IJKL"), 4, 2), (Array("MNOP"), 6, 2), (Array("GFH"), 8, 2),
            (Array("CED"), 10, 2),
        ]
        let controls = bands.flatMap { band in
            band.letters.enumerated().map { place, letter in
                let width = 12 / band.letters.count
                return Control(
                    id: String(letter), label: String(letter),
                    action: actions[ClassicButton(letter: letter)!.index],
                    x: place * width, y: band.y, width: width, height: band.height)
            }
        }
        return Profile(
            name: "classic", revision: 1, columns: 12, rows: 12, controls: controls.sorted { $0.id < $1.id })
    }()
}
