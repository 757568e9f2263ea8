import Access
import Basics
import Commands
import EventLoop
import HTTP
import Input
import PhoneServices
import Posix
import Store

/// The web port, bound but not yet served. Links can be made from it before the router exists.
package struct WebPort: Sendable {
    let options: WebOptions
    let listener: Listener
    let site: WebAddresses
    package let usersCertificate: UsersCertificate?

    /// Listens on the UDP socket's address.
    package init(_ options: WebOptions, beside udp: Endpoint) throws(Failure) {
        self.options = options
        listener = try Listener(on: Endpoint(udp.address, port: options.port, scope: udp.scope))
        site = WebAddresses(bound: listener.endpoint, udpPort: udp.port, givenName: options.name)
        usersCertificate = try options.certificate.map { files throws(Failure) in
            try UsersCertificate(chainFile: files.chain, keyFile: files.key)
        }
    }

    package var endpoint: Endpoint { listener.endpoint }
    package var hostAddress: HostAddress { site.hostAddress }

    /// Nil if the user has given one. It waits for the disk.
    package func ownCertificate(in folder: DataFolder, database: Database, workers: Workers, log: Log) throws
        -> OwnCertificate?
    {
        guard options.certificate == nil else { return nil }
        return try OwnCertificate(for: site, in: folder, database: database, workers: workers, log: log)
    }
}

/// The pages, and all that they talk to. It belongs to the loop.
package final class WebService: @unchecked Sendable {
    let input: InputHub
    let devices: DeviceService
    let streams: EventStreams
    let calls: BrowserCalls
    let scriptCalls: ScriptCalls
    private(set) var ownCertificate: OwnCertificate?
    var filter: ConnectionFilter
    /// Changes whenever a device does.
    private(set) var epoch = 0
    private let site: WebAddresses
    private var server: HTTPServer!
    private var connections = 0

    package init(
        on port: WebPort, router: Router, input: InputHub, players: Players, devices: DeviceService,
        tokens: TokenService, phones: PhoneTasks, folder: DataFolder, database: Database, loop: Loop,
        workers: Workers, log: Log
    ) throws {
        self.input = input
        self.devices = devices
        site = port.site
        filter = ConnectionFilter(isPublic: port.options.isPublic, log: log)
        // Tells this run's clock from any other's.
        let run = Secret.hexadecimal(bytes: 8)
        let quotas = CallQuotas(loop: loop, workers: workers)
        streams = EventStreams(
            router: router, input: input, players: players, devices: devices, phones: phones,
            quota: quotas.prompt, loop: loop, run: run)
        calls = BrowserCalls(router: router, players: players, devices: devices, quotas: quotas, run: run)
        scriptCalls = ScriptCalls(router: router, tokens: tokens, quotas: quotas)

        server = try HTTPServer(
            loop: loop, listener: port.listener, commonHeaders: Self.commonHeaders, greet: greet)
        try use(port.ownCertificate(in: folder, database: database, workers: workers, log: log))
        if let given = port.usersCertificate { try server.use(chain: given.chain, key: given.key) }
    }

    package func use(_ certificate: OwnCertificate?) throws(Failure) {
        try certificate?.install(in: server)
        ownCertificate = certificate
    }

    package func devicesChanged() {
        epoch += 1
        calls.forgetRevokedDevices()
        streams.devicesChanged()
    }

    package func relaysChanged() { streams.relaysChanged() }
    package func inputChanged() { streams.inputChanged() }

    package func send(_ event: String, _ json: [UInt8], to page: PhoneTasks.Page) {
        streams.send(event, json) { $0 == page }
    }

    package func send(_ event: String, _ json: [UInt8], toDevice id: String) {
        streams.send(event, json) { $0.device == id }
    }

    func answers(to name: String) -> Bool { site.answers(to: name) || server.isCertified(for: name) }

    func nextConnection() -> Int {
        connections += 1
        return connections
    }

    private func greet(_ connection: HTTPConnection, peer: Endpoint, local: IPAddress) -> WebConnection? {
        let now = uptime()
        input.arrivals.note(peer.address)
        guard filter.letIn(peer.address, at: now) else { return nil }
        ownCertificate?.prepare(server, forConnectionTo: local, at: now)
        return WebConnection(connection, from: peer, service: self)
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
