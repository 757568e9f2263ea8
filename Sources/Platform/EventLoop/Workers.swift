import Basics
import CEngine
import Posix

/// Threads for what the loop must not wait for. They start on demand, and sleep without a timer.
///
/// A job starts at once or is refused, so none is ever done long after it was asked for.
package final class Workers: Sendable {
    /// More than all the quotas together, so that the command line can always revoke a device.
    private static let limit = 80
    package static let busy = Failure(
        .busy, "Too many commands are running, so this one did nothing. Try again in a moment.")

    private struct State {
        var jobs: [@Sendable () -> Void] = []
        var threads = 0
        var unfinished = 0
    }

    private let state = Monitor(State())

    package init() {}

    /// False if every worker is busy.
    @discardableResult
    package func submit(_ job: @escaping @Sendable () -> Void) -> Bool {
        state.update { state in
            if state.unfinished == state.threads {
                guard state.threads < Self.limit, (try? spawnThread(named: "worker", work)) != nil else {
                    return false
                }
                state.threads += 1
            }
            state.unfinished += 1
            state.jobs.append(job)
            return true
        }
    }

    package func waitUntilIdle(deadline: Seconds) {
        _ = state.wait(until: deadline) { $0.unfinished == 0 ? true : nil }
    }

    @Sendable private func work() {
        tw_priority_defer()
        while let job = state.wait({ $0.jobs.isEmpty ? nil : $0.jobs.removeFirst() }) {
            job()
            state.update { $0.unfinished -= 1 }
        }
    }
}
