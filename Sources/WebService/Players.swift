import Basics
import Commands
import Controls
import Engine
import Input
import Motion
import Pairing
import Profiles

/// What a device is told about itself.
struct DeviceView: Encodable, Equatable, Sendable {
    let id: String
    let name: String
    let rights: [Right]
    let mode: MotionMode
    let sensitivity: Double
    let profile: JSONValue
    /// False while it plays with the host's profile.
    let hasOwnProfile: Bool
}

/// Keeps the sessions in step with the paired devices. It belongs to the loop.
package final class Players: @unchecked Sendable {
    private struct Change: Decodable {
        let name: String?
        let mode: MotionMode?
        let sensitivity: Double?
    }

    private let input: InputHub
    private let devices: DeviceService
    private var admitted: [Int: PairedPlayer] = [:]

    package init(input: InputHub, devices: DeviceService) {
        self.input = input
        self.devices = devices
        update()
    }

    package func update() {
        let players = devices.all.compactMap { device in
            device.player.map {
                PairedPlayer(id: $0, name: device.name, mode: device.mode, sensitivity: device.sensitivity)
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
            profile: input.layouts[Int(device.id)].json,
            hasOwnProfile: Int(device.id).flatMap { input.layouts.chosen[$0] } != nil)
    }

    package func commands(loop: Loop) -> [Command] {
        [
            Command("device.get", right: nil, summary: "The calling device's name, rights and settings") {
                (_: Empty, caller) in
                let device = try self.device(of: caller)
                return try loop.call { self.view(of: device) }
            },
            Command("device.set", right: nil, summary: "Save the calling device's name, mode or sensitivity")
            {
                (change: Change, caller) in
                let name = try change.name.map(PairedDevice.checked(name:))
                let sensitivity = try change.sensitivity.map(MotionSettings.checked(sensitivity:))
                let device = try self.devices.change(self.device(of: caller).id) {
                    $0.name = name ?? $0.name
                    $0.mode = change.mode ?? $0.mode
                    $0.sensitivity = sensitivity ?? $0.sensitivity
                }
                return try loop.call { self.view(of: device) }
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
