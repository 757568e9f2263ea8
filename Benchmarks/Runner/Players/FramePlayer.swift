import Basics
import Glibc
import Motion
import Posix
import Wire

/// Sends what the phone page does: frames with every sensor filled in, of which those with an edge and every
/// fourth ask for an answer.
final class FramePlayer: Player {
    var asksEveryTime = false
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

    /// Each edge is sent once, so one that the host passes over stays lost. The rates are zero, as at the end of a
    /// turn: with others the host would go on moving between frames, and such a report could stop a clock early.
    func nextPacket(axes: [Frame.Axis], held: [UInt8], edges: [Frame.Edge]) throws -> [UInt8] {
        frame.sensorTime += 16_667
        point(at: Attitude.sweep[Int(frame.sequence + 1) % Attitude.sweep.count], rates: .zero)
        return try seal(axes: axes, held: held, edges: edges)
    }

    /// A hand that circles once in two seconds, at up to 54°/s, with the rates to match.
    func nextPacket(swayingAt time: Seconds, phase: Double) throws -> [UInt8] {
        let (angle, reach) = (Double.pi * time + phase, SIMD2(0.1, 0.3))
        frame.sensorTime = UInt64(time * 1e6)
        point(
            at: Attitude(roll: 0, pitch: reach.x * cos(angle), yaw: reach.y * sin(angle)),
            rates: Double.pi * SIMD3(-reach.x * sin(angle), 0, reach.y * cos(angle)))
        return try seal(axes: [], held: [], edges: [])
    }

    private func point(at attitude: Attitude, rates: SIMD3<Double>) {
        frame.attitude = attitude.quaternion
        frame.gyro = Frame.Gyro(
            rates: SIMD3<Float>(rates), sum: SIMD3(attitude.pitch, attitude.roll, attitude.yaw))
    }

    private func seal(axes: [Frame.Axis], held: [UInt8], edges: [Frame.Edge]) throws -> [UInt8] {
        try takeAnswer()
        frame.sequence += 1
        awaitsAnswer = asksEveryTime || frame.sequence % 4 == 1 || !edges.isEmpty
        frame.needsNoAnswer = !awaitsAnswer
        defer { frame.firstEdge += UInt32(edges.count) }
        return try connection.seal(frame.bytes(axes: axes, held: held, edges: edges))
    }

    func leave() throws {
        frame.isGoodbye = true
        try socket.write(nextPacket())
    }

    /// Once it returns, the host has taken the last frame that asked for an answer.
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

    static let channel = Transport(id: "webrtc", name: "the data channel") { server in
        let invitation = try Invitation(from: server)
        let cookie = try invitation.redeem()
        let events = try WebSocket(port: invitation.port, cookie: cookie)
        return { try FramePlayer(DataChannel(port: invitation.port, cookie: cookie, beside: events)) }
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
