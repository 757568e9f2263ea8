import Commands
import Motion
import Posix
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
    let colour: String
    let colours = Palette.colours
    package let rights: [Right]
    /// In seconds since 1970, for a guest.
    let pairedUntil: Int?
    let mayTakeFirstSeat: Bool
    let mode: MotionMode
    let sensitivity: Double
    /// Nil if it may not play.
    var profile: Shown?
    /// False while it plays with the host's profile.
    let hasOwnProfile: Bool
    let isCalibrated: Bool

    package init(_ device: PairedDevice, in sessions: SessionTable) {
        let settings = device.inputID.map(sessions.settings(for:)) ?? sessions.settings
        (id, name, rights) = (device.idText, device.name, device.rights.listed)
        (colour, pairedUntil) = (device.colour, device.grants.lastEnd)
        mode = device.rights.isPadsOnly ? settings.mode : device.mode ?? settings.mode
        sensitivity = device.sensitivity ?? settings.sensitivity
        let now = uptime()
        mayTakeFirstSeat =
            device.inputID.map {
                sessions.number(of: $0, at: now) ?? 1 > 1 && sessions.mayMove($0, to: 1, at: now)
            }
            ?? false
        profile =
            device.rights.allow(.gamepad)
            ? Shown(layout: sessions.layout(for: device.inputID), rights: device.rights) : nil
        hasOwnProfile = device.inputID.flatMap { sessions.layouts.chosen[$0] } != nil
        isCalibrated = device.pointerFit.width != nil
    }

    /// Whether its profile has yet to be parsed, as just after the start.
    package var awaitsProfile: Bool { profile?.layout === Layout.unread }
}
