import Basics
import Glibc

/// State that threads share under a lock, and can wait on.
///
/// A real-time thread never waits for one that is starved: it lends its priority to whoever holds the lock.
package final class Monitor<State>: @unchecked Sendable {
    private var state: State
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    /// Each has a condition of its own, because signalling a shared one can wait for earlier waiters to run.
    private var waiters: [UnsafeMutablePointer<pthread_cond_t>] = []

    package init(_ state: State) {
        self.state = state
        var attributes = pthread_mutexattr_t()
        pthread_mutexattr_init(&attributes)
        pthread_mutexattr_setprotocol(&attributes, Int32(PTHREAD_PRIO_INHERIT))
        if pthread_mutex_init(mutex, &attributes) != 0 { pthread_mutex_init(mutex, nil) }
    }

    deinit { mutex.deallocate() }

    /// Runs `body` under the lock, then lets every waiter look again.
    @discardableResult
    package func update<Value>(_ body: (inout State) throws -> Value) rethrows -> Value {
        pthread_mutex_lock(mutex)
        defer {
            while let waiter = waiters.popLast() { pthread_cond_signal(waiter) }
            pthread_mutex_unlock(mutex)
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
            awaitUpdate(until: &limit)
        }
    }

    private func awaitUpdate(until limit: inout timespec) {
        var (attributes, condition) = (pthread_condattr_t(), pthread_cond_t())
        pthread_condattr_init(&attributes)
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
        withUnsafeMutablePointer(to: &condition) { changed in
            pthread_cond_init(changed, &attributes)
            waiters.append(changed)
            pthread_cond_timedwait(changed, mutex, &limit)
            waiters.removeAll { $0 == changed }
            pthread_cond_destroy(changed)
        }
    }
}
