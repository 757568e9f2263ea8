import Basics
import CEngine
import Posix

/// An event loop, which runs on the thread that made it. While it sleeps, a `DatagramSocket`'s thread may borrow
/// it, and then counts as its own. Only `post` and `call` may be used from other threads.
///
/// Classes that belong to the loop are `@unchecked Sendable`, so that other threads can name them in a job.
/// Each of their entry points that is not on a packet's path calls `requireOwnThread`.
package final class Loop: @unchecked Sendable {
    /// The `tw_loop *`.
    package let handle: OpaquePointer
    private let jobs = Monitor<[@Sendable () -> Void]>([])
    private var wakeup: Watcher!

    package init() throws(Failure) {
        guard let handle = tw_loop_create() else {
            throw Failure(.failed, "Cannot create the event loop. Raise the limit on open files (ulimit -n).")
        }
        self.handle = handle
        wakeup = Watcher(on: self) { [jobs] in
            for job in jobs.update({ exchange(&$0, with: []) }) { job() }
        }
        tw_watch_wakeups(wakeup.handle)
    }

    /// A loop for work that can wait, running on a new thread for as long as the process lives.
    package static func spawn(named name: String) throws -> Loop {
        let made = Monitor<Result<Loop, any Error>?>(nil)
        try spawnThread(named: name) {
            tw_priority_defer()
            let loop = Result { try Loop() }
            made.update { $0 = loop }
            try? loop.get().run()
        }
        return try made.wait { $0 }!.get()
    }

    /// The `struct ev_loop *`, for C code that adds watchers of its own.
    package var raw: OpaquePointer { tw_loop_libev(handle) }

    package var isOwnThread: Bool { tw_loop_is_held(handle) }

    /// Ending the process removes the virtual devices, so unlike a race or a deadlock it leaves no key down.
    package func requireOwnThread() {
        precondition(isOwnThread, "The loop's state was touched from another thread")
        tw_loop_will_change(handle)
    }

    package func run() {
        requireOwnThread()
        tw_loop_run(handle)
    }

    package func stop() { tw_loop_stop(handle) }

    /// Runs the job on the loop, soon and in the order given.
    package func post(_ job: @escaping @Sendable () -> Void) {
        jobs.update { $0.append(job) }
        tw_wake(wakeup.handle)
    }

    /// Runs the job on the loop and waits for its result.
    package func call<Value: Sendable>(_ job: @escaping @Sendable () throws -> Value) throws -> Value {
        precondition(!isOwnThread, "The loop would wait for itself")
        let outcome = Monitor<Result<Value, any Error>?>(nil)
        post {
            let result = Result(catching: job)
            outcome.update { $0 = result }
        }
        return try outcome.wait { $0 }!.get()
    }
}
