import Basics
import Glibc

/// Runs `body` on a thread of its own, which takes no signals.
///
/// Dispatch is no alternative: its pool keeps a timer that would wake an idle host.
package func spawnThread(named name: String, _ body: @escaping @Sendable () -> Void) throws(Errno) {
    let context = Unmanaged.passRetained(ThreadStart(name: name, body: body))
    var (everySignal, previous) = (sigset_t(), sigset_t())
    sigfillset(&everySignal)
    pthread_sigmask(SIG_SETMASK, &everySignal, &previous)
    defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }

    var thread = pthread_t()
    let status = pthread_create(
        &thread, nil,
        { context in
            Unmanaged<ThreadStart>.fromOpaque(context!).takeRetainedValue().run()
            return nil
        }, context.toOpaque())
    guard status == 0 else {
        context.release()
        throw Errno(status)
    }
    pthread_detach(thread)
}

private final class ThreadStart {
    let name: String
    let body: () -> Void

    init(name: String, body: @escaping () -> Void) {
        self.name = name
        self.body = body
    }

    func run() {
        try? Descriptor(path: "/proc/thread-self/comm", flags: O_WRONLY).write(Array(name.utf8))
        body()
    }
}
