import Basics
import Motion
import Wire

/// A profile with its names resolved, so that a press costs one look-up. A control is known by its position.
package final class Layout: Sendable {
    /// Stands in for a device's profile that a host which has just started has yet to parse. It opens no session.
    package static let unread = Layout(Profile("Loading…", mode: .off, controls: []), revision: 1)

    package let profile: Profile
    /// Frames name it, so that a press made on another layout hits nothing. Never 0.
    package let revision: UInt32
    /// Each control's own, and then each `touch`, which frames number as one more control.
    let actions: [Action]
    let bindings: BindingTable
    let hasBoundAnalogues: Bool
    let shakeControl: UInt8?
    /// The controls that axes drive, in order.
    let analogueControls: [UInt8]
    package let needsGamepad: Bool
    package let hasCharacterKeys: Bool
    private let classicControls: [UInt8?]

    package init(_ profile: Profile, revision: UInt32) {
        self.profile = profile
        self.revision = revision
        let actions = profile.controls.map(\.action) + profile.controls.compactMap(\.bindings.touch?.action)
        let bindings = BindingTable(profile.controls)
        self.bindings = bindings
        shakeControl = profile.controls.firstIndex(where: \.bindings.takesShake).map(UInt8.init)
        self.actions = actions
        analogueControls = actions.indices.filter { actions[$0].kind != .button }.prefix(Frame.axisLimit).map(
            UInt8.init)
        hasBoundAnalogues = analogueControls.contains { bindings.bound[$0] }
        let everyAction = profile.controls.flatMap(\.bindings.all).map(\.action)
        needsGamepad =
            profile.gamepadKind == .dualsense || profile.tuning.drivesStick
            || everyAction.contains(where: \.needsGamepad)
        hasCharacterKeys = everyAction.flatMap(\.parts).contains(where: \.hasCharacterKeys)
        classicControls = ClassicButton.allCases.map { button in
            profile.controls.firstIndex { $0.id.uppercased() == String(button.letter) }.map(UInt8.init)
        }
    }

    /// The control that a client means by `number`, given the revision that it knows. Nil if there is none.
    func control(_ number: UInt8, revision known: UInt32) -> UInt8? {
        if known == 0 { return number < classicControls.count ? classicControls[Int(number)] : nil }
        return known == revision && number < actions.count ? number : nil
    }
}

/// Who plays with which profile.
package struct Layouts: Sendable {
    /// For everyone who has not chosen another.
    package var standard: Layout
    /// By paired device.
    package var chosen: [DeviceID: Layout]
    /// For a device that may use only a gamepad, in place of a profile that has none.
    package var forPads: Layout?
    /// Whether someone chose the standard one, which a new phone then follows unasked.
    package var isStandardChosen: Bool

    package init(
        standard: Layout, chosen: [DeviceID: Layout] = [:], forPads: Layout? = nil,
        isStandardChosen: Bool = false
    ) {
        self.isStandardChosen = isStandardChosen
        self.standard = standard
        self.chosen = chosen
        self.forPads = forPads
    }

    package subscript(device: DeviceID?, isPadsOnly isPadsOnly: Bool) -> Layout {
        let layout = device.flatMap { chosen[$0] } ?? standard
        return isPadsOnly && !layout.needsGamepad && layout !== Layout.unread ? forPads ?? layout : layout
    }
}
