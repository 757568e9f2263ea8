import Posix

/// A value, and the streams that follow it.
final class Broadcast<Value: Equatable & Sendable>: Sendable {
    private struct Subscribers {
        var value: Value
        var streams: [AsyncStream<Value>.Continuation] = []
    }

    private let subscribers: Monitor<Subscribers>
    /// How many values a reader may fall behind before it misses the oldest.
    private let backlog: Int

    init(_ value: Value, backlog: Int) {
        subscribers = Monitor(Subscribers(value: value))
        self.backlog = backlog
    }

    var value: Value { subscribers.update { $0.value } }

    /// The present value, then each change.
    func stream() -> AsyncStream<Value> {
        AsyncStream(bufferingPolicy: .bufferingNewest(backlog)) { stream in
            subscribers.update {
                stream.yield($0.value)
                $0.streams.append(stream)
            }
        }
    }

    func send(_ value: Value) {
        subscribers.update { subscribers in
            guard exchange(&subscribers.value, with: value) != value else { return }
            subscribers.streams.removeAll { if case .terminated = $0.yield(value) { true } else { false } }
        }
    }

    func finish() {
        for stream in subscribers.update({ exchange(&$0.streams, with: []) }) { stream.finish() }
    }
}
