import EventLoop

/// What the parts of a running host share. Those that also work without a host take it as an optional.
package struct HostContext: Sendable {
    package let loop: Loop
    package let workers = Workers()
    package let log: Log
    package let events: HostEvents

    /// The calling thread becomes the loop's.
    package init() throws {
        (log, loop) = (try Log(), try Loop())
        events = HostEvents(loop: loop)
    }

    package func quota(of limit: Int) -> WorkerQuota {
        WorkerQuota(limit: limit, loop: loop, workers: workers)
    }
}
