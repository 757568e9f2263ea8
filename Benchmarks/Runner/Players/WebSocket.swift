import Basics
import Posix

/// The client's side of RFC 6455, for the short and unfragmented messages that frames and their answers are.
struct WebSocket {
    private enum Opcode: UInt8 {
        case binary = 2
        case ping = 9
        case pong = 10
    }

    let connection: SecureConnection

    init(port: UInt16, cookie: String) throws {
        connection = try SecureConnection(port: port)
        let headers = [
            "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", "Cookie: \(cookie)",
        ]
        _ = try connection.request("GET /socket", headers: headers, expecting: 101)
    }

    /// Frames, masks and encrypts a binary message.
    func seal(_ message: [UInt8]) throws -> [UInt8] { try seal(message, as: .binary) }

    /// The next binary message. Text events are passed over.
    func receive() throws -> [UInt8] {
        while true {
            let head = try connection.read(2)
            let lengthBytes = head[1] < 126 ? [head[1]] : try connection.read(head[1] == 126 ? 2 : 8)
            let payload = try connection.read(lengthBytes.reduce(0) { $0 << 8 | Int($1) })
            switch Opcode(rawValue: head[0] & 0xf) {
            case .binary: return payload
            case .ping: try connection.socket.write(seal(payload, as: .pong))
            default: continue
            }
        }
    }

    private func seal(_ payload: [UInt8], as opcode: Opcode) throws -> [UInt8] {
        precondition(payload.count < 126)
        let mask = withUnsafeBytes(of: UInt32.random(in: 0...UInt32.max), Array.init)
        let masked = payload.enumerated().map { $1 ^ mask[$0 % 4] }
        return try connection.seal([0x80 | opcode.rawValue, 0x80 | UInt8(payload.count)] + mask + masked)
    }
}
