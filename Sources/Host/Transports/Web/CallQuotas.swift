import Commands
import EventLoop

/// The workers that requests over HTTPS may hold. Commands that wait for a relay or a phone have a quota of
/// their own, so that a hung daemon cannot lock out pairing and reconnecting.
struct CallQuotas {
    let prompt: WorkerQuota
    private let waiting: WorkerQuota

    init(loop: Loop, workers: Workers) {
        prompt = WorkerQuota(limit: 16, loop: loop, workers: workers)
        waiting = WorkerQuota(limit: 16, loop: loop, workers: workers)
    }

    subscript(command: Command?) -> WorkerQuota { command?.timeLimit == nil ? prompt : waiting }
}
