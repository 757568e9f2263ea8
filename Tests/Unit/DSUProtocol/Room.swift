import Basics
import CEvdev
import CZlib
import Motion

@testable import DSUProtocol
@testable import Sessions

/// A server with one player, a clock that tests set by hand, and a record of the data that it sends.
struct Room {
    struct Packet {
        let time: Seconds
        let port: UInt16
        let bytes: [UInt8]

        var counter: UInt32 { bytes.withUnsafeBytes { $0.number(at: 32) } }
        var cross: UInt8 { bytes[49] }
        var rightTrigger: UInt8 { bytes[54] }
        var timestamp: UInt64 { bytes.withUnsafeBytes { $0.number(at: 68) } }
        /// Pitch, yaw and roll, in degrees a second.
        var rates: SIMD3<Double> {
            SIMD3((0..<3).map { axis in Double(Float(bitPattern: word(at: 88 + 4 * axis))) })
        }

        private func word(at offset: Int) -> UInt32 { bytes.withUnsafeBytes { $0.number(at: offset) } }
    }

    private(set) var now: Seconds = 100
    private(set) var packets: [Packet] = []
    private var server = DSUServer(id: 1)
    private var seat = Seat(number: 1)

    init(withPlayer: Bool = true) { if withPlayer { play { _ in } } }

    var deadline: Seconds { server.deadline(at: now) }

    /// With a right checksum, whatever the rest is.
    static func request(kind: UInt8, _ payload: [UInt8]) -> [UInt8] {
        let lead: [UInt8] = Array("DSUC".utf8) + [0xe9, 3, UInt8(payload.count + 4), 0]
        var bytes = lead + [0, 0, 0, 0, 7, 0, 0, 0, kind, 0, 0x10, 0] + payload
        let checksum = UInt32(crc32(0, bytes, UInt32(bytes.count)))
        bytes.withUnsafeMutableBytes { $0.put(checksum, at: 8) }
        return bytes
    }

    mutating func send(_ request: [UInt8], port: UInt16 = 1) {
        run { server, now, send in
            request.withUnsafeBytes {
                server.receive($0, from: Endpoint(.any, port: port), at: now, send: send)
            }
        }
    }

    mutating func subscribe(port: UInt16 = 1) {
        send(Self.request(kind: 2, [0, 0, 0, 0, 0, 0, 0, 0]), port: port)
    }

    mutating func play(_ change: (inout Seat) -> Void) {
        change(&seat)
        run { [seat] server, now, send in server.follow(seat, at: now, send: send) }
    }

    /// Edges of the A button that arrive in one frame.
    mutating func press(_ edges: [Bool]) {
        play { seat in
            for isDown in edges { _ = seat.gamepad.hold(KeyCode(BTN_A), isDown) }
        }
    }

    /// Gives an attitude alone, in degrees.
    mutating func turn(roll: Double = 0, pitch: Double = 0, yaw: Double = 0, time: Seconds) {
        let attitude = Attitude(roll: roll * .pi / 180, pitch: pitch * .pi / 180, yaw: wrap(yaw * .pi / 180))
        play { $0.reading = Seat.Reading(attitude: attitude, time: time) }
    }

    /// Lets time pass, and the timer fire.
    mutating func wait(_ time: Seconds) {
        let end = now + time
        while deadline <= end {
            now = max(now, deadline)
            run { server, now, send in server.advance(to: now, send: send) }
        }
        now = end
    }

    /// Lets time pass for a host that is stopped.
    mutating func pause(_ time: Seconds) { now += time }

    /// How many presses an emulator sees that looks at the newest packet at this interval.
    func presses(pollingEvery interval: Seconds, from start: Seconds) -> Int {
        let seen = stride(from: start, through: now, by: interval).map { poll in
            packets.last { $0.time <= poll }?.cross ?? 0
        }
        return zip([0] + seen, seen).count { $0 == 0 && $1 > 0 }
    }

    private mutating func run(_ step: (inout DSUServer, Seconds, DSUServer.Send) -> Void) {
        var sent: [Packet] = []
        step(&server, now) { [now] in sent.append(Packet(time: now, port: $1.port, bytes: Array($0))) }
        packets += sent
    }
}
