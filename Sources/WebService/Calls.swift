import Basics
import Commands
import Engine
import Pairing
import Posix
import WebServer

/// A browser's `POST /call` and `POST /pair`. It belongs to the loop.
final class Calls {
    /// Commands that move something in the world, which a browser may give only as a tap.
    private static let tapCommands = ["relay.pulse"]

    private struct Application: Decodable {
        let secret: String?
        let code: String?
        let name: String?
    }

    private let router: Router
    private let players: Players
    private let devices: DeviceService
    private let errands: Errands
    private let run: String
    private var taps: [String: Taps] = [:]
    private var attempts = Attempts()

    init(router: Router, players: Players, devices: DeviceService, errands: Errands, run: String) {
        self.router = router
        self.players = players
        self.devices = devices
        self.errands = errands
        self.run = run
    }

    func forgetRevokedDevices() { taps = taps.filter { devices.device($0.key) != nil } }

    func call(_ request: Request, from device: PairedDevice, on connection: Connection) throws(Failure) {
        let ((name, json), now) = (try request.command(), uptime())
        func start(before deadline: Seconds, finish: @escaping (Answer) -> Void) {
            let caller = Caller(rights: device.rights, device: device.id, deadline: deadline)
            errands.run(for: device.id) { [router] in
                try router.call(name, json: json, from: caller, at: uptime()).get()
            } finish: {
                finish(Answer($0))
            }
        }
        let right = router.commands.first { $0.name == name }?.right
        guard Self.tapCommands.contains(name), right.map(device.rights.allow) ?? true else {
            return start(before: now - request.age + Caller.allowance) { connection.respond($0) }
        }

        let tap = try Tap(query: request.query)
        guard taps[device.id, default: Taps()].begin(tap.id, at: now, reply: { connection.respond($0) })
        else {
            return
        }
        let finish = { [self] (answer: Answer) -> Void in taps[device.id]?.finish(tap.id, with: answer) }
        if let refusal = tap.refusal(inRun: run, at: now) { return finish(Answer(refusal)) }
        start(before: tap.deadline, finish: finish)
    }

    func pair(_ request: Request, from peer: IPAddress, on connection: Connection) throws {
        let now = uptime()
        try attempts.admit(peer, at: now)
        let (invitation, name): (Invitation, String?)
        do {
            let application: Application = try JSON.decode(from: Array(request.body))
            guard let proof = application.secret.map(Proof.secret) ?? application.code.map(Proof.code) else {
                throw Failure(.badArguments, "Give the link's 'secret', or its 'code'.")
            }
            (invitation, name) = (try devices.invitation(for: proof, at: now), application.name)
        } catch {
            attempts.fail(peer, at: now)
            throw error
        }
        let known = Key.shown(in: request, forDashboard: false, among: devices)?.device.id
        errands.run(for: "pairing") { [devices] in
            try devices.redeem(invitation, name: name, known: known, from: peer, at: now)
        } finish: { [players] outcome in
            do {
                let (device, key) = try outcome.get()
                connection.respond(
                    Answer(json: try JSON.bytes(players.view(of: device))),
                    cookie: key.map { Key(text: $0, device: device).cookie })
            } catch {
                connection.respond(Answer(wrapping: error))
            }
        }
    }
}
