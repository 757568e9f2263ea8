import Access
import Basics
import Commands
import EventLoop
import HTTP
import Input
import Posix

/// A browser's `POST /call` and `POST /pair`. It belongs to the loop.
final class BrowserCalls {
    private struct PairingForm: Decodable {
        let secret: String?
        let code: String?
        let name: String?
    }

    private let router: Router
    private let input: InputHub
    private let devices: DeviceService
    private let quotas: CallQuotas
    private let loop: Loop
    private let run: String
    private var taps: [CallerID: Taps] = [:]
    private var attempts = Attempts()

    init(router: Router, input: InputHub, devices: DeviceService, quotas: CallQuotas, loop: Loop, run: String)
    {
        self.router = router
        self.input = input
        self.devices = devices
        self.quotas = quotas
        self.loop = loop
        self.run = run
    }

    func forgetRevokedDevices() { taps = taps.filter { devices.device($0.key) != nil } }

    func call(_ request: HTTPRequest, from device: PairedDevice, on connection: HTTPConnection)
        throws(Failure)
    {
        let (call, now) = (try CallRequest(request, alsoTaking: Tap.keys), uptime())
        let command = router[call.command]
        func start(givenAt time: Seconds, finish: @escaping (JSONResponse) -> Void) {
            let caller = Caller(device.id, rights: device.rights, givenAt: time, deadline: call.deadline)
            quotas[command].run(for: device.id) { [router] in
                try router.call(call.command, json: call.json, from: caller, at: uptime()).get()
            } finish: {
                finish(JSONResponse($0))
            }
        }
        let isTap = command?.effect == .toggles || Tap.keys.contains(where: call.query.keys.contains)
        guard isTap, command?.right.map(device.rights.allow) ?? true else {
            return start(givenAt: call.arrival) { connection.respond($0) }
        }

        let tap = try Tap(query: call.query)
        guard taps[device.id, default: Taps()].begin(tap.id, at: now, reply: { connection.respond($0) })
        else {
            return
        }
        let finish = { [self] (answer: JSONResponse) -> Void in taps[device.id]?.finish(tap.id, with: answer)
        }
        if let refusal = tap.refusal(inRun: run, at: now) { return finish(JSONResponse(refusal)) }
        start(givenAt: tap.time, finish: finish)
    }

    func pair(_ request: HTTPRequest, from peer: IPAddress, on connection: HTTPConnection) throws {
        let now = uptime()
        try attempts.admit(peer, at: now)
        let (invitation, name): (Invitation, String?)
        do {
            let form: PairingForm = try JSON.decode(
                from: Array(request.body), only: ["secret", "code", "name"], for: "/pair")
            guard let proof = form.secret.map(Proof.secret) ?? form.code.map(Proof.code) else {
                throw Failure(.badArguments, "Give the link's 'secret', or its 'code'.")
            }
            (invitation, name) = (try devices.invitation(for: proof, at: now), form.name)
        } catch {
            attempts.fail(peer, at: now)
            throw error
        }
        let known = CookieKey.shown(in: request, forDashboard: false, among: devices)?.device.id
        quotas.prompt.run(for: "pairing") { [devices, input, loop] in
            let (device, key) = try devices.redeem(invitation, name: name, known: known, from: peer, at: now)
            let view = try loop.call { DeviceView(device, in: input.table) }
            return (try JSON.bytes(view), key.map { CookieKey(text: $0, device: device).cookie })
        } finish: { outcome in
            switch outcome {
            case .success(let (json, cookie)): connection.respond(JSONResponse(json: json), cookie: cookie)
            case .failure(let failure): connection.respond(JSONResponse(failure))
            }
        }
    }
}
