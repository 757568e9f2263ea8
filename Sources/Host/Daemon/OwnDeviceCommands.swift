import Access
import Basics
import Commands
import Events
import Input
import Motion
import Profiles
import Sessions

private struct Change: Decodable {
    let name: String?
    let colour: String?
    let mode: MotionMode?
    let sensitivity: Double?

    var words: [String] {
        [
            name.map { "name \($0.quoted)" }, colour.map { "colour \($0.quoted)" }, mode.map { "mode \($0)" },
            sensitivity.map { "sensitivity \($0)" },
        ]
        .compactMap { $0 }
    }
}

private struct CornerArguments: Decodable {
    let corner: SessionTable.Corner
}

/// The commands with which a device reads and changes what is its own.
func ownDeviceCommands(devices: DeviceService, profiles: ProfileLibrary, input: InputHub, host: HostContext)
    -> [Command]
{
    @Sendable func device(of caller: Caller) throws(Failure) -> PairedDevice {
        guard let device = devices.device(caller.id) else {
            throw Failure(.notFound, "Only a paired device can give this command.")
        }
        return device
    }
    @Sendable func pointer(of caller: Caller) throws(Failure) -> DeviceID {
        guard let id = caller.device else {
            throw Failure(.notFound, "Only a paired device has a pointer to calibrate.")
        }
        return id
    }
    @Sendable func view(of device: PairedDevice) throws -> DeviceView {
        // The loop may not have it yet, just after the start.
        _ = profiles.layout(for: device.inputID)
        return try host.loop.call { DeviceView(device, in: input.table) }
    }
    @Sendable func save(_ fit: PointerFit, for id: DeviceID, _ deed: String) throws {
        host.log.write("\(try devices.change(.device(id)) { $0.pointerFit = fit }.title) \(deed).")
    }
    return [
        Command("device.get", right: nil, summary: "The calling device's name, rights and settings") {
            (_: Empty, caller) in try view(of: device(of: caller))
        },
        Command(
            "device.set", right: nil, summary: "Save the calling device's name, colour, mode or sensitivity",
            takes: ["[name]", "[colour]", "[mode]", "[sensitivity]"]
        ) { (change: Change, caller) in
            let name = try change.name.map(PairedDevice.checked(name:))
            let sensitivity = try change.sensitivity.map(MotionSettings.checked(sensitivity:))
            let colour = try change.colour.map(Palette.checked)
            let before = try device(of: caller)
            let after = try devices.change(before.id) {
                $0.name = name ?? $0.name
                $0.colour = colour ?? $0.colour
                $0.mode = change.mode ?? $0.mode
                $0.sensitivity = sensitivity ?? $0.sensitivity
            }
            if after != before {
                host.log.write("\(before.title) set its \(change.words.joined(separator: ", ")).")
            }
            return try view(of: after)
        },
        Command(
            "pointer.calibrate", right: .control,
            summary: "Mark the screen corner that the calling device points at", takes: ["corner"]
        ) { (given: CornerArguments, caller) in
            let id = try pointer(of: caller)
            let (screen, settings) = try host.loop.call { [corner = given.corner] in
                try input.change { (try $0.mark(corner, for: id), $0.settings(for: id)) }
            }
            let layout = profiles.layout(for: id)
            guard let screen else { return layout.json(for: caller.rights) }
            try save(
                PointerFit(width: screen.width, height: screen.height, sensitivity: settings.sensitivity),
                for: id,
                "calibrated its pointer to \(screen.width)° by \(screen.height)°")
            // Callers find the screen's size among the answer's motion settings.
            var shown = layout.profile
            (shown.tuning.pointerWidth, shown.tuning.pointerHeight) = (screen.width, screen.height)
            return Layout(shown, revision: layout.revision).json(for: caller.rights)
        },
        Command("pointer.reset", right: .control, summary: "Forget the calling device's calibration") {
            (_: Empty, caller) in
            try save(PointerFit(), for: pointer(of: caller), "forgot its calibration")
            return Empty()
        },
    ]
}
