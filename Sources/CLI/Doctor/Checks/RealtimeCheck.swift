import EventLoop

extension RealtimeStatus {
    /// Input works without it, so its lack is no problem.
    func finding(in situation: Situation) -> Finding {
        let message = "Input \(situation.running == nil ? "would run" : "runs") at \(summary)."
        return state == .on || state == .off
            ? .ok(.realtime, message) : .note(.realtime, message + " A busy game can delay it.", fix: cure)
    }
}
