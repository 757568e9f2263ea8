import Basics
import Connections
import FoundationEssentials

/// A fresh pairing link of a host that the benchmark started. It is good for one device.
struct Invitation {
    /// The web port.
    let port: UInt16
    /// For a native client.
    let route: Route
    private let secret: String

    init(from server: Server) throws {
        struct Answer: Decodable { let url: String }
        let answer: Answer = try JSON.decode(from: Array(server.ask("pair", "--json").utf8))
        guard let url = URL(string: answer.url), let port = url.port.flatMap(UInt16.init(exactly:)),
            let secret = url.fragment()
        else { throw Failure(.failed, "The host's pairing link lacks a port or a secret.") }
        self.port = port
        self.secret = secret
        let address = Endpoint(.loopback, port: server.port)
        route = Route(to: [address], named: "\(address)", link: try PairingLink(answer.url), known: [])
    }

    /// Pairs as a browser does, and returns the cookie.
    func redeem() throws -> String {
        let head = try TLSConnection(port: port).post("/pair", ["secret": secret]).head
        guard let cookie = head.field("Set-Cookie") else { throw Failure(.failed, "Pairing gave no cookie.") }
        return String(cookie.prefix { $0 != ";" })
    }
}
