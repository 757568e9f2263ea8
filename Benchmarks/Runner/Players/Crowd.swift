import Basics
import CEvdev
import Posix
import Wire

/// Players who take turns at a steady rate. Each frame moves a stick, and A goes down or up every 40 ms,
/// which is longer than the host would hold either back.
final class Crowd {
    /// Frames a second, of all players together.
    static let rate = 4000.0
    /// Positions in the gamepad profile.
    private static let button: UInt8 = 0
    private static let stick: UInt8 = 17

    private(set) var edgesSent = 0
    private(set) var edgesSeen = 0
    private let members: [any Player]
    private let server: Server
    private var sent = 0

    init(_ members: [any Player], on server: Server) {
        self.members = members
        self.server = server
    }

    /// Returns each frame's packet to event, in microseconds. On a busy machine it stops early, before the other
    /// crowd's sessions lapse.
    func play(_ frames: Int) throws -> [Double] {
        let begun = uptime()
        var times: [Double] = []
        for index in 0..<frames where uptime() < begun + 0.15 || index == 0 {
            let (player, start) = try send(at: begun + Double(index) / Self.rate)
            var events: [input_event] = []
            // An edge that the host held back may come at any time, and must not stop the clock.
            while !events.contains(where: { $0.type == EV_ABS || !(player is FramePlayer) }) {
                events += try server.takeEvents(until: start + Child.patience)
                guard uptime() < start + Child.patience else {
                    throw server.child.failure("made no event of a frame")
                }
            }
            let elapsed = uptime() - start

            try (player as? FramePlayer)?.takeAnswer()
            count(try events + server.takeEvents())
            times.append(elapsed * 1e6)
        }
        return times
    }

    /// Returns the server's processor time for a frame. Nobody waits for it here, as in a real game, which
    /// polls its gamepads while the phones are other machines.
    func cost(of frames: Int) throws -> Seconds {
        let (begun, spentBefore) = (uptime(), try server.child.processorTime())
        for index in 0..<frames {
            try send(at: begun + Double(index) / Self.rate)
            if index.isMultiple(of: members.count) { count(try server.takeEvents()) }
        }
        let spent = try server.child.processorTime() - spentBefore
        while case let events = try server.takeEvents(until: uptime() + 0.3), !events.isEmpty {
            count(events)
        }
        return spent / Double(frames)
    }

    /// Returns whose turn it was, and when the packet left.
    @discardableResult
    private func send(at due: Seconds) throws -> (any Player, Seconds) {
        let player = members[sent % members.count]
        let packet = try nextPacket(of: player, step: sent / members.count)
        sent += 1
        while uptime() < due {}
        let start = uptime()
        try player.socket.write(packet)
        return (player, start)
    }

    private func count(_ events: [input_event]) { edgesSeen += events.count { $0.type == EV_KEY } }

    private func nextPacket(of player: any Player, step: Int) throws -> [UInt8] {
        let period = Int(Self.rate * 0.04) / members.count
        let isDown = (step / period).isMultiple(of: 2)
        let edges = step.isMultiple(of: period) ? [Frame.Edge(control: Self.button, isDown: isDown)] : []
        edgesSent += edges.count
        guard let player = player as? FramePlayer else {
            let tilt = ClassicPacket.rotation(roll: 0.05 * Double(step % 10 + 1), pitch: 0, yaw: 0)
            return (edges.isEmpty ? tilt : .button(ClassicButton.allCases[0], down: isDown)).bytes
        }
        let axis = Frame.Axis(control: Self.stick, x: step.isMultiple(of: 2) ? 20000 : -20000, y: 0)
        return try player.nextPacket(axes: [axis], held: isDown ? [Self.button] : [], edges: edges)
    }
}
