import Basics
import EventLoop
import HTTP
import Posix

/// The part of the web server that needs no session: connections, certificates and files. It belongs to a loop
/// of its own at normal priority, so none of that holds up a frame.
final class WebFront: @unchecked Sendable {
    let port: WebPort
    var filter: ConnectionFilter
    lazy var files = PageFiles()
    private let arrivals: Arrivals
    private var server: HTTPServer!

    /// Returns once it listens.
    static func start(on port: WebPort, before back: HTTPServer.Back, arrivals: Arrivals, log: Log) throws {
        let loop = try Loop.spawn(named: "web")
        _ = try loop.call { try WebFront(on: port, loop: loop, back: back, arrivals: arrivals, log: log) }
    }

    private init(on port: WebPort, loop: Loop, back: HTTPServer.Back, arrivals: Arrivals, log: Log) throws {
        (self.port, self.arrivals) = (port, arrivals)
        filter = ConnectionFilter(isPublic: port.isPublic, log: log)
        server = try HTTPServer(
            loop: loop, listener: port.listener, commonHeaders: Self.commonHeaders, back: back, greet: greet)
        try port.ownCertificate?.install(in: server)
        if let given = port.usersCertificate { try server.use(chain: given.chain, key: given.key) }
    }

    func answers(to name: String) -> Bool { port.site.answers(to: name) || server.isCertified(for: name) }

    private func greet(_ connection: HTTPConnection, peer: Endpoint, local: IPAddress) -> FrontConnection? {
        let now = uptime()
        arrivals.note(peer.address)
        guard filter.letIn(peer.address, at: now) else { return nil }
        port.ownCertificate?.prepare(server, forConnectionTo: local, at: now)
        return FrontConnection(connection, from: peer.address, front: self)
    }

    /// Browsers that do not count `wss` as `'self'` use the fallback, so the policy need not open the scheme.
    private static let commonHeaders: Headers = [
        "Content-Security-Policy":
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; "
            + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    ]
}
