import Basics
import FoundationEssentials
import Motion
import Posix
import Wire

/// Sends what the phone page does: frames with every sensor filled in, over a WebSocket.
final class PagePlayer: Player {
    private let webSocket: WebSocket
    private var frame = Frame()
    private var awaitsAnswer = false

    init(_ webSocket: WebSocket) throws {
        self.webSocket = webSocket
        frame.client = .random(in: 1...UInt32.max)
        frame.acceleration = [0, 0, 1]
        // The frame that asks for a session also sets its centre.
        try socket.write(nextPacket())
        try takeAnswer()
    }

    var socket: Descriptor { webSocket.connection.socket }

    func nextPacket() throws -> [UInt8] {
        try takeAnswer()
        frame.sequence += 1
        frame.sensorTime += 16_667
        let attitude = Attitude.sweep[Int(frame.sequence) % Attitude.sweep.count]
        let turned = SIMD3(attitude.pitch, attitude.roll, attitude.yaw)
        frame.attitude = attitude.quaternion
        frame.gyro = Frame.Gyro(rates: SIMD3<Float>((turned - (frame.gyro?.sum ?? turned)) * 60), sum: turned)
        awaitsAnswer = true
        return try webSocket.seal(frame.bytes())
    }

    func leave() throws {
        frame.isGoodbye = true
        try socket.write(nextPacket())
    }

    private func takeAnswer() throws {
        guard awaitsAnswer else { return }
        awaitsAnswer = false
        let answer = try webSocket.receive().withUnsafeBytes { try Acknowledgement(decoding: $0) }
        guard answer.status == .live else {
            throw Failure(.failed, "The host ended a session. The machine may be too busy for measuring.")
        }
        frame.session = answer.session
        frame.revision = answer.revision
    }
}

extension Transport {
    static let webSocket = Transport(id: "websocket", name: "WebSocket") { server in
        let link = try PairingLink(from: server)
        let webSocket = try WebSocket(port: link.port, cookie: link.redeem())
        return { try PagePlayer(webSocket) }
    }
}

struct PairingLink {
    let port: UInt16
    let secret: String

    init(from server: Server) throws {
        struct Offer: Decodable { let url: String }
        let offer: Offer = try JSON.decode(from: Array(server.ask("pair", "--json").utf8))
        guard let url = URL(string: offer.url), let port = url.port.flatMap(UInt16.init(exactly:)),
            let secret = url.fragment()
        else { throw Failure(.failed, "The host's pairing link lacks a port or a secret.") }
        self.port = port
        self.secret = secret
    }

    /// Pairs a new device, and returns its cookie.
    func redeem() throws -> String {
        let body = try JSON.bytes(["secret": secret])
        let head = try SecureConnection(port: port).request(
            "POST /pair", headers: ["Content-Type: application/json", "Content-Length: \(body.count)"],
            body: body,
            expecting: 200)
        guard let cookie = head.field("Set-Cookie") else { throw Failure(.failed, "Pairing gave no cookie.") }
        return String(cookie.prefix { $0 != ";" })
    }
}
