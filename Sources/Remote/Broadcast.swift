import Posix

/// A value, and the streams that follow it.
final class Broadcast<Value: Equatable & Sendable>: Sendable {
    private struct Audience {
        var value: Value
        var streams: [AsyncStream<Value>.Continuation] = []
    }

    private let audience: Monitor<Audience>
    /// How many values a reader may fall behind before it misses the oldest.
    private let backlog: Int

    init(_ value: Value, backlog: Int) {
        audience = Monitor(Audience(value: value))
        self.backlog = backlog
    }

    var value: Value { audience.update { $0.value } }

    /// The present value, then each change.
    func stream() -> AsyncStream<Value> {
        AsyncStream(bufferingPolicy: .bufferingNewest(backlog)) { stream in
            audience.update {
                stream.yield($0.value)
                $0.streams.append(stream)
            }
        }
    }

    func send(_ value: Value) {
        audience.update { audience in
            guard exchange(&audience.value, with: value) != value else { return }
            audience.streams.removeAll { if case .terminated = $0.yield(value) { true } else { false } }
        }
    }

    func finish() {
        for stream in audience.update({ exchange(&$0.streams, with: []) }) { stream.finish() }
    }
}
