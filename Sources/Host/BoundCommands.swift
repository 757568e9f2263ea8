import Basics
import Commands
import Controls
import Engine
import Pairing
import Posix

/// Runs the commands that controls are bound to, with the rights of whoever pressed, and tells them the
/// outcome. It belongs to the loop.
final class BoundCommands: @unchecked Sendable {
    /// With these and the web's commands all running, workers are still left for the command line.
    private static let limit = 8
    private static let limitPerDevice = 4

    private let router: Router
    private let devices: DeviceService
    private let followers: Followers
    private let loop: Loop
    private let workers: Workers
    private let log: Log
    private var running: [String] = []
    private var complaints = Throttle(burst: 5, interval: 10)

    init(router: Router, devices: DeviceService, followers: Followers, loop: Loop, workers: Workers, log: Log)
    {
        self.router = router
        self.devices = devices
        self.followers = followers
        self.loop = loop
        self.workers = workers
        self.log = log
    }

    func run(_ press: Desktop.CommandPress) {
        guard let device = press.sender.device.flatMap({ devices.device(String($0)) }) else {
            return complain(of: press, "runs a command, which only paired devices may do.")
        }
        let id = device.id
        let caller = Caller(rights: device.rights, device: id, givenAt: uptime())
        let hasStarted =
            running.count < Self.limit && running.count { $0 == id } < Self.limitPerDevice
            && workers.submit { [self] in
                let json = Array((press.control.arguments?.json ?? "").utf8)
                let outcome = router.call(press.command, json: json, from: caller, at: uptime())
                loop.post { [self] in
                    if let index = running.firstIndex(of: id) { running.remove(at: index) }
                    report(outcome, of: press, to: id)
                }
            }
        guard hasStarted else {
            let busy = "Too many commands are running, so this press did nothing. Try again in a moment."
            return report(.failure(Failure(.busy, busy)), of: press, to: id)
        }
        running.append(id)
    }

    private func report(
        _ outcome: Result<[UInt8], Failure>, of press: Desktop.CommandPress, to device: String
    ) {
        let ending: [UInt8]
        switch outcome {
        case .success(let json):
            ending = Array(#","result":"#.utf8) + json
        case .failure(let failure):
            complain(of: press, "failed: \(failure)")
            ending = Array(#","error":"#.utf8) + ((try? JSON.bytes(failure)) ?? [])
        }
        let (id, label) = (JSONValue.text(press.control.id).json, JSONValue.text(press.control.label).json)
        let json = Array(#"{"control":\#(id),"label":\#(label)"#.utf8) + ending + Array("}".utf8)
        followers.web?.send("outcome", json, toDevice: device)
    }

    private func complain(of press: Desktop.CommandPress, _ problem: String) {
        guard complaints.admits(at: uptime()) else { return }
        log.write("Control \(press.control.id.quoted), pressed at \(press.sender.endpoint), \(problem)")
    }
}
