import Commands
import Motion
import Profiles
import Sessions

/// What a device is told about itself.
package struct DeviceView: Encodable, Equatable, Sendable {
    /// Views are compared after every change, and encoded only if they differ.
    struct Shown: Encodable, Equatable {
        let layout: Layout
        let rights: Set<Right>

        static func == (one: Shown, other: Shown) -> Bool { one.layout.revision == other.layout.revision }

        func encode(to encoder: any Encoder) throws { try layout.json(for: rights).encode(to: encoder) }
    }

    let id: String
    let name: String
    package let rights: [Right]
    let mode: MotionMode
    let sensitivity: Double
    /// Nil without the control right.
    var profile: Shown?
    /// False while it plays with the host's profile.
    let hasOwnProfile: Bool
    let isCalibrated: Bool

    package init(_ device: PairedDevice, in sessions: SessionTable) {
        let settings = device.inputID.map(sessions.settings(for:)) ?? sessions.settings
        (id, name, rights) = (device.idText, device.name, device.rights.listed)
        (mode, sensitivity) = (device.mode ?? settings.mode, device.sensitivity ?? settings.sensitivity)
        profile =
            device.rights.allow(.control)
            ? Shown(layout: sessions.layouts[device.inputID], rights: device.rights) : nil
        hasOwnProfile = device.inputID.flatMap { sessions.layouts.chosen[$0] } != nil
        isCalibrated = device.pointerFit.width != nil
    }

    /// Whether its profile has yet to be parsed, as just after the start.
    package var awaitsProfile: Bool { profile?.layout === Layout.unread }
}
