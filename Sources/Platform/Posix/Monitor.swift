import Basics
import Glibc

/// State that threads share under a lock, and can wait on.
package final class Monitor<State>: @unchecked Sendable {
    private var state: State
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

    package init(_ state: State) {
        self.state = state
        var attributes = pthread_condattr_t()
        pthread_condattr_init(&attributes)
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
        pthread_cond_init(changed, &attributes)
        pthread_mutex_init(mutex, nil)
    }

    deinit {
        mutex.deallocate()
        changed.deallocate()
    }

    /// Runs `body` under the lock, then lets every waiter look again.
    @discardableResult
    package func update<Value>(_ body: (inout State) throws -> Value) rethrows -> Value {
        pthread_mutex_lock(mutex)
        defer {
            pthread_mutex_unlock(mutex)
            pthread_cond_broadcast(changed)
        }
        return try body(&state)
    }

    /// Tries `take` after each update until it yields a value. Nil if the deadline, an `uptime()`, came first.
    package func wait<Value>(until deadline: Seconds = .infinity, _ take: (inout State) -> Value?) -> Value? {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        while true {
            if let value = take(&state) { return value }
            let remaining = deadline - uptime()
            guard remaining > 0 else { return nil }
            var limit = timespec()
            clock_gettime(CLOCK_MONOTONIC, &limit)
            limit = timespec(limit.seconds + remaining)
            pthread_cond_timedwait(changed, mutex, &limit)
        }
    }
}
