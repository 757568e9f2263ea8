import Motion
import Posix

/// A client with an open session, in which every further packet moves the mouse.
protocol Player {
    var socket: Descriptor { get }
    /// The bytes for `socket`, already encrypted if the path is. The clock starts after this.
    func nextPacket() throws -> [UInt8]
    /// Ends the session.
    func leave() throws
}

/// A way into the host. To add one, write its player and list it in `all`.
struct Transport: Sendable {
    static let all: [Transport] = [.classic, .webSocket, .dtls, .channel]

    let id: String
    let name: String
    /// Does what may be slow, such as pairing, and returns what then opens the session. Sessions lapse
    /// within seconds, so they are opened only when every contender is ready.
    let prepare: @Sendable (Server) throws -> () throws -> any Player

    func players(_ count: Int, on server: Server) throws -> [any Player] {
        try (0..<count).map { _ in try prepare(server) }.map { try $0() }
    }
}

extension Attitude {
    /// A loop in which each step moves the mouse along both axes.
    static let sweep = (0..<512).map { step in
        Attitude(
            roll: 0, pitch: step.isMultiple(of: 2) ? 0.005 : -0.005,
            yaw: Double(min(step, 512 - step)) * 0.005)
    }
}
