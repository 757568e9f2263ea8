import Basics
import CEngine
import Posix

/// Runs its action on the loop when the one thing that it was last told to watch happens, for as long as
/// it is kept. The action may drop the watcher.
package final class Watcher {
    private(set) var handle: OpaquePointer!
    private unowned let loop: Loop
    private let action: () -> Void
    /// Held so that it cannot be closed while the loop still polls it.
    private var watched: Descriptor?

    package init(on loop: Loop, _ action: @escaping () -> Void) {
        loop.requireOwnThread()
        (self.loop, self.action) = (loop, action)
        handle = tw_watcher_create(
            loop.handle,
            { context in
                let watcher = Unmanaged<Watcher>.fromOpaque(context!).takeUnretainedValue()
                withExtendedLifetime(watcher) { watcher.action() }
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    deinit { tw_watcher_destroy(handle) }

    package var isActive: Bool { tw_watcher_is_active(handle) }

    package func watch(readable descriptor: Descriptor) {
        loop.requireOwnThread()
        tw_watch_descriptor(handle, descriptor.raw, false)
        watched = descriptor
    }

    package func watch(signal number: Int32) { tw_watch_signal(handle, number) }

    /// Fires once.
    package func watch(timeout: Seconds) {
        loop.requireOwnThread()
        tw_watch_timeout(handle, max(timeout, 0))
    }

    /// Fires once, when `wallClock()` gets there. Unlike a timeout, it counts the time that the machine sleeps.
    package func watch(date: Seconds) {
        loop.requireOwnThread()
        tw_watch_date(handle, date)
    }

    package func stop() {
        loop.requireOwnThread()
        tw_watcher_stop(handle)
        watched = nil
    }
}
