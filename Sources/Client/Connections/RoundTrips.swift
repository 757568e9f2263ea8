import Basics

/// Times frames from sending to acknowledgement.
struct RoundTrips: Sendable {
    private static let memory = 256

    private(set) var last: Seconds?
    private var sent = [(sequence: UInt32, time: Seconds)?](repeating: nil, count: memory)

    /// As a frame carries it: in tenths of a millisecond, and 0 if unknown.
    var onTheWire: UInt16 { last.map { UInt16(min(max($0 * 1e4, 1), Double(UInt16.max))) } ?? 0 }

    mutating func start(_ sequence: UInt32, at now: Seconds) {
        sent[Int(sequence) % Self.memory] = (sequence, now)
    }

    mutating func finish(_ sequence: UInt32, at now: Seconds) {
        guard let entry = sent[Int(sequence) % Self.memory], entry.sequence == sequence else { return }
        last = now - entry.time
    }
}
