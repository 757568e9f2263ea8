import Basics
import Glibc
import Motion
import Posix
import Wire

/// Sends what the phone page does: frames with every sensor filled in.
final class FramePlayer: Player {
    private let connection: any FrameConnection
    private var frame = Frame()
    private var awaitsAnswer = false

    init(_ connection: any FrameConnection) throws {
        self.connection = connection
        frame.client = .random(in: 1...UInt32.max)
        frame.acceleration = [0, 0, 1]
        // The frame that asks for a session also sets its centre.
        try socket.write(nextPacket())
        try takeAnswer()
    }

    var socket: Descriptor { connection.socket }

    func nextPacket() throws -> [UInt8] { try nextPacket(axes: [], held: [], edges: []) }

    /// Each edge is sent once, so one that the host passes over stays lost.
    func nextPacket(axes: [Frame.Axis], held: [UInt8], edges: [Frame.Edge]) throws -> [UInt8] {
        try takeAnswer()
        frame.sequence += 1
        frame.sensorTime += 16_667
        let attitude = Attitude.sweep[Int(frame.sequence) % Attitude.sweep.count]
        let turned = SIMD3(attitude.pitch, attitude.roll, attitude.yaw)
        frame.attitude = attitude.quaternion
        frame.gyro = Frame.Gyro(rates: SIMD3<Float>((turned - (frame.gyro?.sum ?? turned)) * 60), sum: turned)
        awaitsAnswer = true
        defer { frame.firstEdge += UInt32(edges.count) }
        return try connection.seal(frame.bytes(axes: axes, held: held, edges: edges))
    }

    func leave() throws {
        frame.isGoodbye = true
        try socket.write(nextPacket())
    }

    /// Once it returns, all the events of the last frame are written.
    func takeAnswer() throws {
        guard awaitsAnswer else { return }
        awaitsAnswer = false
        let answer = try connection.receive(until: uptime() + Child.patience)?.withUnsafeBytes {
            try Acknowledgement(decoding: $0)
        }
        guard let answer, answer.status == .live else {
            throw Failure(.failed, "The host ended a session. The machine may be too busy for measuring.")
        }
        frame.session = answer.session
        frame.revision = answer.revision
    }
}

extension Transport {
    static let webSocket = Transport(id: "websocket", name: "WebSocket") { server in
        let invitation = try Invitation(from: server)
        let webSocket = try WebSocket(port: invitation.port, cookie: invitation.redeem())
        return { try FramePlayer(webSocket) }
    }

    static let dtls = Transport(id: "dtls", name: "DTLS") { server in
        let acceptance = try Invitation(from: server).route.obtainKey()
        return {
            let connection = try DTLSConnection(acceptance, patience: Child.patience)
            // The probe sends without naming an address.
            try systemCall { acceptance.host.withSocketAddress { connect(connection.socket.raw, $0, $1) } }
            return try FramePlayer(connection)
        }
    }
}
