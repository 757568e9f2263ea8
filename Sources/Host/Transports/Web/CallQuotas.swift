import Commands
import EventLoop
import Events

/// The workers that requests over HTTPS may hold. Commands that wait for a relay or a phone have a quota of
/// their own, so that a hung daemon cannot lock out pairing and reconnecting.
struct CallQuotas {
    let prompt: WorkerQuota
    private let waiting: WorkerQuota

    init(host: HostContext) {
        prompt = host.quota(of: 16)
        waiting = host.quota(of: 16)
    }

    subscript(command: Command?) -> WorkerQuota { command?.timeLimit == nil ? prompt : waiting }
}
