import Basics
import Commands
import Controls
import Engine
import Input
import Pairing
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
    return profiles.commands(forgetMode: devices.forgetMode, forgetSensitivity: devices.forgetSensitivity) + [
        calibrate
    ]
}
