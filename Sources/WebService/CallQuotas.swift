import Commands
import Engine

/// The workers that requests over HTTPS may hold. Commands that wait for a relay or a phone have a quota of
/// their own, so that a hung daemon cannot lock out pairing and reconnecting.
struct CallQuotas {
    let prompt: Errands
    private let waiting: Errands

    init(loop: Loop, workers: Workers) {
        prompt = Errands(limit: 16, loop: loop, workers: workers)
        waiting = Errands(limit: 16, loop: loop, workers: workers)
    }

    subscript(command: Command?) -> Errands { command?.timeLimit == nil ? prompt : waiting }
}
