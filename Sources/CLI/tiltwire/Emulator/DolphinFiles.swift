import Glibc
import Posix

/// The configuration with which Dolphin plays Wii games from the built-in profiles `wii` and `nunchuk`.
enum DolphinFiles {
    static let serverList = "DSUClient.ini"

    /// Paths within Dolphin's folder, each with its text.
    static func all(port: UInt16) -> [(path: String, text: String)] {
        [(serverList, "[Server]\nEnabled = True\nEntries = \(server(port: port))\n")]
            + (1...4).flatMap { player in
                [
                    ("Profiles/Wiimote/Tiltwire \(player).ini", remote(for: player)),
                    ("Profiles/Wiimote/Tiltwire \(player) with Nunchuk.ini", remote(for: player) + nunchuk),
                ]
            }
    }

    /// The profiles find the server by its description.
    static func server(port: UInt16) -> String { "Tiltwire:127.0.0.1:\(port);" }

    /// Where Dolphin looks, in its own order. The Flatpak's folder counts if only that one exists.
    static var folder: String? {
        if let chosen = environment("DOLPHIN_EMU_USERPATH") { return chosen + "/Config" }
        guard let home = environment("HOME") else { return nil }
        if exists(home + "/.dolphin-emu") { return home + "/.dolphin-emu/Config" }
        let base =
            environment("XDG_CONFIG_HOME").flatMap { $0.hasPrefix("/") ? $0 : nil } ?? home + "/.config"
        let (usual, flatpak) = (base + "/dolphin-emu", home + "/.var/app/org.DolphinEmu.dolphin-emu")
        return !exists(usual) && exists(flatpak) ? flatpak + "/config/dolphin-emu" : usual
    }

    private static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

    private static func remote(for player: Int) -> String {
        """
        [Profile]
        Device = DSUClient/\(player - 1)/Tiltwire
        Buttons/A = `Cross`
        Buttons/B = `Circle`
        Buttons/1 = `Square`
        Buttons/2 = `Triangle`
        Buttons/- = `Share`
        Buttons/+ = `Options`
        Buttons/Home = `PS`
        D-Pad/Up = `Pad N`
        D-Pad/Down = `Pad S`
        D-Pad/Left = `Pad W`
        D-Pad/Right = `Pad E`
        IMUAccelerometer/Up = `Accel Up`
        IMUAccelerometer/Down = `Accel Down`
        IMUAccelerometer/Left = `Accel Left`
        IMUAccelerometer/Right = `Accel Right`
        IMUAccelerometer/Forward = `Accel Forward`
        IMUAccelerometer/Backward = `Accel Backward`
        IMUGyroscope/Pitch Up = `Gyro Pitch Up`
        IMUGyroscope/Pitch Down = `Gyro Pitch Down`
        IMUGyroscope/Roll Left = `Gyro Roll Left`
        IMUGyroscope/Roll Right = `Gyro Roll Right`
        IMUGyroscope/Yaw Left = `Gyro Yaw Left`
        IMUGyroscope/Yaw Right = `Gyro Yaw Right`
        IMUIR/Enabled = True
        IMUIR/Recenter = `R3`
        Extension/Attach MotionPlus = True
        Rumble/Motor = `evdev/0/Tiltwire Gamepad \(player):Strong`

        """
    }

    private static let nunchuk = """
        Extension = Nunchuk
        Nunchuk/Buttons/C = `L1`
        Nunchuk/Buttons/Z = `L2`
        Nunchuk/Stick/Up = `Left Y+`
        Nunchuk/Stick/Down = `Left Y-`
        Nunchuk/Stick/Left = `Left X-`
        Nunchuk/Stick/Right = `Left X+`
        Nunchuk/Shake/X = `L3`
        Nunchuk/Shake/Y = `L3`
        Nunchuk/Shake/Z = `L3`

        """
}
