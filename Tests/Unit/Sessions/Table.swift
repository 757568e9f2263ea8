import Basics
import Motion
import Profiles
import Sessions
import Wire

/// Sessions with a clock that tests set by hand.
struct Table {
    var sessions: SessionTable
    var now: Seconds = 100

    init(mode: MotionMode = .aim, profile: Profile = .classic) {
        sessions = SessionTable(
            layouts: Layouts(standard: Layout(profile, revision: 1)), settings: MotionSettings(mode: mode),
            allowing: [Network("10.0.0.0/8")!], seed: 41)
        for id in 1...2 { sessions.admit(DeviceSettings(id: id, name: "Phone \(id)")) }
    }

    static func peer(_ port: Int, _ address: String = "10.0.0.1") -> Endpoint {
        Endpoint(IPAddress(address)!, port: UInt16(port))
    }

    /// Returns why the last packet was dropped, if it was.
    @discardableResult
    mutating func send(_ packets: ClassicPacket..., from peer: Endpoint = peer(1)) -> Drop? {
        packets.map { send(bytes: $0.bytes, from: peer) }.last ?? nil
    }

    @discardableResult
    mutating func send(bytes: [UInt8], from peer: Endpoint) -> Drop? {
        bytes.withUnsafeBytes {
            do throws(Drop) { _ = try sessions.receive(classic: $0, from: peer, at: now) } catch {
                return error
            }
            return nil
        }
    }

    @discardableResult
    mutating func send(
        frame bytes: [UInt8], device: Int = 1, connection: Int = 1, over transport: Transport = .websocket
    )
        -> SessionTable.FrameOutcome
    {
        let sender = Sender(transport, from: Self.peer(1), device: device, connection: connection)
        return bytes.withUnsafeBytes { sessions.receive(frame: $0, from: sender, at: now) }
    }

    mutating func wait(_ time: Seconds) {
        let end = now + time
        while sessions.output.deadline <= end {
            now = max(now, sessions.output.deadline)
            sessions.advance(to: now)
        }
        now = end
        sessions.expire(at: now)
    }

    mutating func reports() -> [Report] {
        defer { sessions.output.clearReports() }
        return sessions.output.reports
    }

    /// The key reports since the last look, as in `+KEY_A -KEY_A`.
    mutating func keys() -> String {
        reports().compactMap {
            if case .key(let key, let isDown, _) = $0 { "\(isDown ? "+" : "-")\(key)" } else { nil }
        }
        .joined(separator: " ")
    }
}

extension ClassicPacket {
    static func down(_ letter: Character) -> ClassicPacket {
        .button(ClassicButton(letter: letter)!, down: true)
    }
    static func up(_ letter: Character) -> ClassicPacket {
        .button(ClassicButton(letter: letter)!, down: false)
    }
    static func yaw(_ yaw: Double) -> ClassicPacket { .rotation(roll: 0, pitch: 0, yaw: yaw) }
}
