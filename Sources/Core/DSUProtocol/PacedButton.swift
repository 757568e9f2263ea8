import Basics
import Sessions

/// A button as emulators get to see it. They look only at the newest packet when they poll, so each press, and
/// each gap between two, is made to last longer than a frame of a game that runs at 30 Hz.
/// A paired player's edges come spaced like that already, except at an ending or after a long backlog.
struct PacedButton: Sendable {
    static var shortestState: Seconds { Pacer.shortestStateForEmulators }
    /// More than a finger can get ahead by. It bounds how long a burst goes on playing.
    static var backlogLimit: Int { 16 }

    private var isHeld = false
    private var isShown = false
    /// Of the latest press.
    private var strength = UInt8.max
    private var pressCount: UInt8 = 0
    private var backlog = 0
    private var earliestChange = -Seconds.infinity

    var level: UInt8 { isShown ? strength : 0 }

    /// When `advance` has something to do.
    var deadline: Seconds { backlog > 0 || isShown != isHeld ? earliestChange : .infinity }

    /// The count tells of presses that were over before this call. A trigger's travel adds nothing to it.
    mutating func follow(level: UInt8, pressCount count: UInt8) {
        let presses = max(Int(count &- pressCount), level > 0 && !isHeld ? 1 : 0)
        if level > 0 || presses > 0 { strength = level > 0 ? level : .max }
        backlog = min(backlog + presses, Self.backlogLimit)
        (isHeld, pressCount) = (level > 0, count)
    }

    mutating func advance(to now: Seconds) {
        guard deadline <= now else { return }
        isShown.toggle()
        if isShown { backlog -= 1 }
        earliestChange = now + Self.shortestState
    }

    /// Drops the presses that nobody was there to see.
    mutating func catchUp() { (isShown, backlog, earliestChange) = (isHeld, 0, -.infinity) }
}
