import Access
import Basics
import Channels
import Commands
import Events
import HTTP
import Input
import PhoneServices
import Posix

/// The pages, and all that they talk to. It belongs to the loop.
package final class WebService: InputTransport {
    let port: WebPort
    let input: InputHub
    let devices: DeviceService
    let channels: ChannelService
    let streams: EventStreams
    let calls: BrowserCalls
    let scriptCalls: ScriptCalls
    var filter: ConnectionFilter
    /// Changes whenever a device does.
    private(set) var epoch = 0
    private var server: HTTPServer!
    private var connections = 0

    package init(
        on port: WebPort, router: Router, input: InputHub, devices: DeviceService, tokens: TokenService,
        phones: PhoneTasks, channels: ChannelService, host: HostContext
    ) throws {
        (self.port, self.input, self.devices, self.channels) = (port, input, devices, channels)
        filter = ConnectionFilter(isPublic: port.isPublic, log: host.log)
        // Tells this run's clock from any other's.
        let run = Secret.hexadecimal(bytes: 8)
        let quotas = CallQuotas(host: host)
        streams = EventStreams(
            router: router, input: input, devices: devices, phones: phones, quota: quotas.prompt, host: host,
            run: run)
        calls = BrowserCalls(router: router, input: input, devices: devices, quotas: quotas, run: run)
        scriptCalls = ScriptCalls(router: router, tokens: tokens, quotas: quotas)

        server = try HTTPServer(
            loop: host.loop, listener: port.listener, commonHeaders: Self.commonHeaders, greet: greet)
        try port.ownCertificate?.install(in: server)
        if let given = port.usersCertificate { try server.use(chain: given.chain, key: given.key) }
        host.events.listen { [self] event in
            guard case .devices = event else { return }
            epoch += 1
            calls.forgetRevokedDevices()
        }
    }

    func answers(to name: String) -> Bool { port.site.answers(to: name) || server.isCertified(for: name) }

    func nextConnection() -> Int {
        connections += 1
        return connections
    }

    private func greet(_ connection: HTTPConnection, peer: Endpoint, local: IPAddress) -> WebConnection? {
        let now = uptime()
        input.arrivals.note(peer.address)
        guard filter.letIn(peer.address, at: now) else { return nil }
        port.ownCertificate?.prepare(server, forConnectionTo: local, at: now)
        return WebConnection(connection, from: peer, to: local, service: self)
    }

    /// Browsers that do not count `wss` as `'self'` use the fallback, so the policy need not open the scheme.
    private static let commonHeaders: Headers = [
        "Content-Security-Policy":
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; "
            + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    ]
}
