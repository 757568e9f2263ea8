import Basics
import CEngine
import Posix

/// Keeps the threads that hold the loop at real-time priority, while they stay within their budget. It belongs to the
/// loop.
package final class Realtime: @unchecked Sendable {
    /// How long the loop must keep to its budget to come back. rtkit takes 25 requests of a user in 20 s,
    /// and each thread needs one.
    private static let pause: Seconds = 2

    private let loop: Loop
    private let log: Log
    /// The last answer.
    private var granted = RealtimeStatus.asking
    private var isAsking = false
    private var overBudget: Watcher!
    private var pauseTimer: Watcher!
    private var retries = Throttle(burst: 1, interval: 30)

    package init(loop: Loop, log: Log) {
        (self.loop, self.log) = (loop, log)
        pauseTimer = Watcher(on: loop) { [unowned self] in ask() }
        overBudget = Watcher(on: loop) { [unowned self] in
            if granted.state != .unavailable { pauseTimer.watch(timeout: Self.pause) }
        }
        tw_watch_wakeups(overBudget.handle)
    }

    package var status: RealtimeStatus {
        loop.requireOwnThread()
        guard granted.state == .on, !tw_priority_is_realtime() else { return granted }
        if isAsking { return .asking }
        return pauseTimer.isActive
            ? .paused : .unavailable("it was taken away", cure: "The host asks again when a player joins.")
    }

    /// Never waits. Without a call of this, nothing is changed.
    package func start() {
        _ = retries.admits(at: uptime())
        tw_priority_enlist()
        ask()
    }

    package func turnOff(since cause: String) { granted = .off(since: cause) }

    /// rtkit may have refused before the user logged in, and takes its grants back when the machine stalls.
    package func retry(at now: Seconds) {
        if status.state == .unavailable, retries.admits(at: now) { ask() }
    }

    /// Call it once the loop has stopped.
    package func finish() { tw_priority_end() }

    private func ask() {
        guard !isAsking else { return }
        guard tw_priority_has_time() else { return note(.shortOfTime) }
        let failure = tw_priority_guard(overBudget.handle)
        guard failure == 0 else {
            return note(.unavailable("it has no timer for its budget (\(Errno(failure)))"))
        }
        if tw_priority_take() { return note(.direct) }
        do {
            try spawnThread(named: "rtkit") { [self] in
                let answer = RealtimeStatus.askingRtkit()
                loop.post { [self] in
                    isAsking = false
                    note(answer)
                    // The pause may have run out while the answer was on its way.
                    if answer.state == .on, !tw_priority_is_realtime() {
                        pauseTimer.watch(timeout: Self.pause)
                    }
                }
            }
            isAsking = true
        } catch {
            note(.unavailable("it has no thread to ask rtkit on (\(error))"))
        }
    }

    private func note(_ answer: RealtimeStatus) {
        guard answer != granted else { return }
        granted = answer
        log.write(
            "Input runs at \(answer.summary)."
                + (answer.cure.map { " A busy game can delay it. \($0)" } ?? ""))
    }
}
