import Basics
import Commands
import Controls
import Engine
import Input
import Pairing
import Posix
import Profiles

private struct CornerArguments: Decodable {
    let corner: Sessions.Corner
}

func profileCommands(_ profiles: ProfileLibrary, input: InputHub, devices: DeviceService, loop: Loop)
    -> [Command]
{
    let calibrate = Command(
        "pointer.calibrate", right: .control,
        summary: "Mark the screen corner that the calling device points at"
    ) {
        (given: CornerArguments, caller) in
        guard let player = caller.player else {
            throw Failure(.notFound, "Only a paired device can point at a corner.")
        }
        let calibration = try loop.call { [corner = given.corner] in try input.mark(corner, for: player) }
        return try (calibration.map { try profiles.save($0, for: caller) } ?? profiles.layouts[player]).json
    }
    return profiles.commands(forgetMode: devices.forgetMode) + [calibrate]
}

/// Runs a control's command with the rights of whoever pressed it. A classic client has none.
func run(
    _ press: Desktop.CommandPress, through router: Router, devices: DeviceService, workers: Workers, log: Log
) {
    let pressed = "Control \(press.control.id.quoted), pressed at \(press.sender.endpoint),"
    guard let device = press.sender.device.flatMap({ devices.device(String($0)) }) else {
        return log.write("\(pressed) runs a command, which only paired devices may do.")
    }
    // The press may have been under way for as long as a session outlasts silence.
    let caller = Caller(rights: device.rights, device: device.id, deadline: uptime() + 1.5)
    let accepted = workers.submit {
        let json = Array((press.control.arguments?.json ?? "").utf8)
        if case .failure(let failure) = router.call(press.command, json: json, from: caller, at: uptime()) {
            log.write("\(pressed) failed: \(failure)")
        }
    }
    if !accepted { log.write("\(pressed) failed: \(Workers.busy)") }
}
