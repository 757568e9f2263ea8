import Basics
import Motion
import Posix
import Wire

/// A session that presses nothing, and turns by a hair and back. It repeats no timed frame.
final class RoundTripSession {
    static let silence = Failure(
        .unreachable, "The host stopped answering, or ended the session. Check the network, and try again.")

    private static let interval: Seconds = 0.004
    /// Two counts at the default sensitivity.
    private static let nudge = 0.001
    /// How long the last answers of a run are waited for.
    private static let grace: Seconds = 0.5

    private let connection: DTLSConnection
    private let interruptions: Interruptions
    private let started = uptime()
    private var frame = Frame()

    init(_ connection: DTLSConnection) throws {
        self.connection = connection
        interruptions = try Interruptions()
        frame.client = .random(in: 1...UInt32.max)
        guard let answer = try restUntilAnswered() else { throw Self.silence }
        guard answer.status == .live else {
            throw Failure(.busy, "The host is full. Try again when a player has left.")
        }
        frame.session = answer.session
    }

    /// Each frame's round trip in microseconds, or nil if no answer came. Every second frame moves.
    func measure(frames: Int) throws -> [Double?] {
        var times = [Double?](repeating: nil, count: frames)
        var sent: [Seconds] = []
        let (first, begun) = (frame.sequence + 1, uptime())
        var (lastHeard, answers) = (begun, 0)
        while answers < frames {
            let due = begun + Double(sent.count) * Self.interval
            let deadline = sent.count < frames ? due : max(due, sent[frames - 1]) + Self.grace
            if let answer = try nextAnswer(until: deadline) {
                guard answer.status == .live else { throw Self.silence }
                lastHeard = uptime()
                let index = Int(answer.sequence) - Int(first)
                guard sent.indices.contains(index), times[index] == nil else { continue }
                times[index] = (lastHeard - sent[index]) * 1e6
                answers += 1
            } else if sent.count < frames {
                guard uptime() < lastHeard + Frame.timeout else { throw Self.silence }
                sent.append(send(yaw: [0, Self.nudge, Self.nudge, 0][sent.count % 4]))
            } else {
                break
            }
            if !waitForAny(of: [interruptions.descriptor.raw], until: 0).isEmpty {
                leave()
                interruptions.exit()
            }
        }
        _ = try restUntilAnswered()
        return times
    }

    /// Puts the cursor back first. If the goodbye is lost, the session lapses.
    func leave() {
        _ = try? restUntilAnswered()
        frame.isGoodbye = true
        send(yaw: 0)
    }

    private func restUntilAnswered() throws -> Acknowledgement? {
        let (first, end) = (frame.sequence + 1, uptime() + Frame.timeout)
        while uptime() < end {
            let sent = send(yaw: 0)
            while let answer = try nextAnswer(until: sent + 0.025) {
                if answer.sequence >= first { return answer }
            }
        }
        return nil
    }

    /// Returns when it left, which is after it was encrypted.
    @discardableResult
    private func send(yaw: Double) -> Seconds {
        frame.sequence += 1
        frame.sensorTime = UInt64((uptime() - started) * 1e6)
        frame.attitude = Attitude(roll: 0, pitch: 0, yaw: yaw).quaternion
        let packet = connection.seal(frame.bytes())
        let now = uptime()
        connection.path.send(packet)
        return now
    }

    private func nextAnswer(until deadline: Seconds) throws -> Acknowledgement? {
        try connection.receive(until: deadline)?.withUnsafeBytes { try Acknowledgement(decoding: $0) }
    }
}
