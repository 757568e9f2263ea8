import Basics

/// Matches the key events that come out of a host with the taps that went in. An event counts for the latest
/// tap of its key, so keys must take turns.
package struct TapLedger {
    private struct Tap {
        let key: Int
        let start: Seconds
        var delay: Seconds?
        var isReleased = false
        var wasPolled = false
    }

    private static let pollRate = 60.0

    private var taps: [Tap] = []

    package init() {}

    package mutating func press(_ key: Int, at now: Seconds) { taps.append(Tap(key: key, start: now)) }

    package mutating func observe(_ key: Int, isDown: Bool, at now: Seconds) {
        guard let index = taps.lastIndex(where: { $0.key == key }) else { return }
        if let delay = taps[index].delay {
            guard !isDown, !taps[index].isReleased else { return }
            taps[index].isReleased = true
            taps[index].wasPolled =
                Int((taps[index].start + delay) * Self.pollRate) < Int(now * Self.pollRate)
        } else if isDown {
            taps[index].delay = now - taps[index].start
        }
    }

    /// The taps whose key did not go down and then up.
    package var lost: Int { taps.count { !$0.isReleased } }
    /// Those, and the taps that began and ended between two polls of a game.
    package var unseen: Int { taps.count { !$0.wasPolled } }
    /// Of the presses that arrived.
    package var delays: [Seconds] { taps.compactMap(\.delay) }
}
