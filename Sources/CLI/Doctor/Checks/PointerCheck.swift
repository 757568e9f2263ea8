/// The kind of graphical session, as far as its pointer acceleration goes.
enum Desktop {
    case gnome, kde, sway, xorg, gamescope, other

    /// Nil outside a graphical session.
    init?(reading variable: (String) -> String?) {
        let names = (variable("XDG_CURRENT_DESKTOP") ?? "").lowercased().split(separator: ":")
        let isWayland = variable("WAYLAND_DISPLAY") != nil
        if names.contains("gamescope") {
            self = .gamescope
        } else if !isWayland, variable("DISPLAY")?.hasPrefix(":") != true {
            return nil
        } else if names.contains("gnome") {
            self = .gnome
        } else if !isWayland {
            self = .xorg
        } else {
            self = names.contains("kde") ? .kde : variable("SWAYSOCK") != nil ? .sway : .other
        }
    }

    /// Always a note, since the setting is not read.
    var pointerFinding: Finding {
        func note(_ advice: String, _ commands: String...) -> Finding {
            .note(
                .pointer,
                "Unless its profile is flat, the desktop accelerates the mouse, and in aim and gyro mode the cursor "
                    + "drifts from where the phone points. Pointer mode and games with raw input are not affected.",
                fix: advice, run: commands)
        }
        return switch self {
        case .gnome:
            note(
                "To make it flat, for every mouse:",
                "gsettings set org.gnome.desktop.peripherals.mouse accel-profile flat")
        case .kde:
            note(
                "To make it flat, while the host runs:",
                "busctl --user set-property org.kde.KWin /org/kde/KWin/InputDevice/"
                    + "$(grep -lx 'Tiltwire Mouse' /sys/class/input/event*/device/name | cut -d/ -f5) "
                    + "org.kde.KWin.InputDevice pointerAccelerationProfileFlat b true")
        case .sway:
            note(
                "To make it flat (without 'swaymsg', the line keeps it so in sway's configuration):",
                "swaymsg input 0:0:Tiltwire_Mouse accel_profile flat")
        case .xorg:
            note(
                "To make it flat, until the host stops:",
                "xinput set-prop 'Tiltwire Mouse' 'libinput Accel Profile Enabled' 0 1")
        case .other:
            note("Choose the flat profile for Tiltwire Mouse in your desktop's settings.")
        case .gamescope:
            .note(
                .pointer, "gamescope ignores absolute pointers, so pointer mode moves nothing here.",
                fix: "On the phone, choose the mode Gyro or Aim, or choose Off and use the touchpad.")
        }
    }
}
