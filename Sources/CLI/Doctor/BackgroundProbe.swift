import Basics
import Posix

/// A probe on a thread of its own, so that one which hangs holds up no other and can be left behind.
struct BackgroundProbe<Value: Sendable> {
    private let outcome = Monitor<Value?>(nil)
    private let deadline: Seconds

    init(within time: Seconds, _ work: @escaping @Sendable () -> Value) throws(Failure) {
        deadline = uptime() + time
        do {
            try spawnThread(named: "doctor") { [outcome] in
                let value = work()
                outcome.update { $0 = value }
            }
        } catch {
            throw Failure(.failed, "Cannot start a thread: \(error). Raise the limit that 'ulimit -u' shows.")
        }
    }

    /// Nil if its time ran out.
    func wait() -> Value? { outcome.wait(until: deadline) { $0 } }
}
