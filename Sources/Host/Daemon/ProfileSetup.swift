import Access
import Basics
import Commands
import EventLoop
import Input
import Motion
import Profiles
import Sessions

private struct CornerArguments: Decodable {
    let corner: SessionTable.Corner
}

func profileCommands(
    _ profiles: ProfileLibrary, input: InputHub, devices: DeviceService, loop: Loop, log: Log
)
    -> [Command]
{
    @Sendable func player(of caller: Caller) throws(Failure) -> Int {
        guard let player = caller.player else {
            throw Failure(.notFound, "Only a paired device has a pointer to calibrate.")
        }
        return player
    }
    @Sendable func save(_ fit: PointerFit, for player: Int, _ deed: String) throws {
        let device = try devices.change(String(player)) { $0.pointerFit = fit }
        log.write("\(device.name.quoted) (device \(player)) \(deed).")
    }
    let calibrate = Command(
        "pointer.calibrate", right: .control,
        summary: "Mark the screen corner that the calling device points at", takes: ["corner"]
    ) {
        (given: CornerArguments, caller) in
        let player = try player(of: caller)
        let (screen, settings) = try loop.call { [corner = given.corner] in
            (try input.mark(corner, for: player), input.settings(for: player))
        }
        let layout = profiles.layout(for: player)
        guard let screen else { return layout.json(for: caller.rights) }
        try save(
            PointerFit(width: screen.width, height: screen.height, sensitivity: settings.sensitivity),
            for: player,
            "calibrated its pointer to \(screen.width)° by \(screen.height)°")
        // Callers find the screen's size among the answer's motion settings.
        var shown = layout.profile
        (shown.tuning.pointerWidth, shown.tuning.pointerHeight) = (screen.width, screen.height)
        return Layout(shown, revision: layout.revision).json(for: caller.rights)
    }
    let reset = Command("pointer.reset", right: .control, summary: "Forget the calling device's calibration")
    {
        (_: Empty, caller) in
        try save(PointerFit(), for: player(of: caller), "forgot its calibration")
        return Empty()
    }
    return profiles.commands(forgetMode: devices.forgetMode, forgetSensitivity: devices.forgetSensitivity)
        + [calibrate, reset]
}
