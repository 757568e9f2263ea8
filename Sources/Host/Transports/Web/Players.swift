import Access
import Basics
import Commands
import EventLoop
import Input
import Motion
import Profiles
import Sessions

/// What a device is told about itself.
struct DeviceView: Encodable, Equatable, Sendable {
    /// Views are compared after every change, and encoded only if they differ.
    struct Shown: Encodable, Equatable {
        let layout: Layout
        let rights: Set<Right>

        static func == (one: Shown, other: Shown) -> Bool { one.layout.revision == other.layout.revision }

        func encode(to encoder: any Encoder) throws { try layout.json(for: rights).encode(to: encoder) }
    }

    let id: String
    let name: String
    let rights: [Right]
    let mode: MotionMode
    let sensitivity: Double
    /// Nil without the control right.
    let profile: Shown?
    /// False while it plays with the host's profile.
    let hasOwnProfile: Bool
    let isCalibrated: Bool
}

/// Keeps the sessions in step with the paired devices. It belongs to the loop.
package final class Players: @unchecked Sendable {
    private struct Change: Decodable {
        let name: String?
        let mode: MotionMode?
        let sensitivity: Double?

        var words: [String] {
            [
                name.map { "name \($0.quoted)" }, mode.map { "mode \($0)" },
                sensitivity.map { "sensitivity \($0)" },
            ]
            .compactMap { $0 }
        }
    }

    private let input: InputHub
    private let devices: DeviceService
    private var admitted: [Int: DeviceSettings] = [:]

    package init(input: InputHub, devices: DeviceService) {
        self.input = input
        self.devices = devices
        update()
    }

    package func update() {
        let players = devices.all.compactMap { device in
            device.player.map {
                DeviceSettings(
                    id: $0, name: device.name, mode: device.mode, sensitivity: device.sensitivity,
                    pointerFit: device.pointerFit)
            }
        }
        let before = exchange(&admitted, with: Dictionary(players.map { ($0.id, $0) }) { $1 })
        for id in before.keys where admitted[id] == nil { input.dismiss(device: id) }
        for player in players where before[player.id] != player { input.admit(player) }
    }

    func view(of device: PairedDevice) -> DeviceView {
        let settings = device.player.map { input.settings(for: $0) } ?? input.settings
        return DeviceView(
            id: device.id, name: device.name, rights: device.rights.listed,
            mode: device.mode ?? settings.mode,
            sensitivity: device.sensitivity ?? settings.sensitivity,
            profile: device.rights.allow(.control)
                ? DeviceView.Shown(layout: input.layouts[device.player], rights: device.rights) : nil,
            hasOwnProfile: device.player.flatMap { input.layouts.chosen[$0] } != nil,
            isCalibrated: device.pointerFit.width != nil)
    }

    package func commands(profiles: ProfileLibrary, loop: Loop, log: Log) -> [Command] {
        @Sendable func view(of device: PairedDevice) throws -> DeviceView {
            // The loop may not have it yet, just after the start.
            _ = profiles.layout(for: device.player)
            return try loop.call { self.view(of: device) }
        }
        return [
            Command("device.get", right: nil, summary: "The calling device's name, rights and settings") {
                (_: Empty, caller) in
                try view(of: self.device(of: caller))
            },
            Command(
                "device.set", right: nil, summary: "Save the calling device's name, mode or sensitivity",
                takes: ["[name]", "[mode]", "[sensitivity]"]
            ) {
                (change: Change, caller) in
                let name = try change.name.map(PairedDevice.checked(name:))
                let sensitivity = try change.sensitivity.map(MotionSettings.checked(sensitivity:))
                let before = try self.device(of: caller)
                let device = try self.devices.change(before.id) {
                    $0.name = name ?? $0.name
                    $0.mode = change.mode ?? $0.mode
                    $0.sensitivity = sensitivity ?? $0.sensitivity
                }
                if device != before {
                    log.write(
                        "\(before.name.quoted) (device \(device.id)) set its \(change.words.joined(separator: ", "))."
                    )
                }
                return try view(of: device)
            },
        ]
    }

    private func device(of caller: Caller) throws(Failure) -> PairedDevice {
        guard let device = caller.device.flatMap(devices.device(_:)) else {
            throw Failure(.notFound, "Only a paired device can give this command.")
        }
        return device
    }
}
