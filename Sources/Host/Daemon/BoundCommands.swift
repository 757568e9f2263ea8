import Access
import Basics
import Commands
import EventLoop
import Posix
import Sessions

/// Runs the commands that controls are bound to, with the rights of whoever pressed, and tells them the
/// outcome. It belongs to the loop.
final class BoundCommands {
    private let router: Router
    private let devices: DeviceService
    private let followers: Followers
    private let quota: WorkerQuota
    private let log: Log
    private var complaints = Throttle(burst: 5, interval: 10)

    init(router: Router, devices: DeviceService, followers: Followers, loop: Loop, workers: Workers, log: Log)
    {
        self.router = router
        self.devices = devices
        self.followers = followers
        self.log = log
        quota = WorkerQuota(limit: 8, loop: loop, workers: workers)
    }

    func run(_ press: OutputState.CommandPress) {
        guard let device = press.sender.device.flatMap({ devices.device(String($0)) }) else {
            return complain(of: press, "runs a command, which only paired devices may do.")
        }
        let caller = Caller(rights: device.rights, device: device.id, givenAt: press.time)
        quota.run(for: device.id) { [router] in
            let json = Array((press.control.arguments?.json ?? "").utf8)
            return try router.call(press.command, json: json, from: caller, at: uptime()).get()
        } finish: { [self] in
            report($0, of: press, to: device.id)
        }
    }

    private func report(
        _ outcome: Result<[UInt8], Failure>, of press: OutputState.CommandPress, to device: String
    ) {
        if case .failure(let failure) = outcome { complain(of: press, "failed: \(failure)") }
        let mayQuote = press.control.arguments == nil || devices.device(device)?.rights.allow(.admin) == true
        let ending: [UInt8]
        switch mayQuote ? outcome : outcome.withoutArguments(of: press.command) {
        case .success(let json):
            ending = Array(#","result":"#.utf8) + json
        case .failure(let failure):
            ending = Array(#","error":"#.utf8) + ((try? JSON.bytes(failure)) ?? [])
        }
        let (id, label) = (JSONValue.text(press.control.id).json, JSONValue.text(press.control.label).json)
        let json = Array(#"{"control":\#(id),"label":\#(label)"#.utf8) + ending + Array("}".utf8)
        followers.web?.send("outcome", json, toDevice: device)
    }

    private func complain(of press: OutputState.CommandPress, _ problem: String) {
        guard complaints.admits(at: uptime()) else { return }
        log.write("Control \(press.control.id.quoted), pressed at \(press.sender.endpoint), \(problem)")
    }
}
