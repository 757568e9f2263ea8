import Basics

/// Passes a seat's reports on to its device. A game misses what happens before it has opened a new one, so until
/// then presses wait, and are played in order. Sticks never wait. Only making one allocates.
package struct GamepadFeed: Sendable {
    /// How long udev and a game get to find a new device.
    package static var openingTime: Seconds { 1 }
    /// By then the player has given up on a press.
    static var longestWait: Seconds { 5 }
    private static var capacity: Int { 64 }

    package let number: UInt8
    /// What the device should show now.
    package private(set) var shown = GamepadControls()
    /// When `advance` is due.
    package private(set) var deadline = Seconds.infinity
    private var latest: GamepadControls
    private var waiting: [(controls: GamepadControls, since: Seconds)] = []
    private var hasCaughtUp = false

    package init(_ seat: Seat, at now: Seconds) {
        (number, latest) = (seat.number, GamepadControls(seat.gamepad))
        waiting.reserveCapacity(Self.capacity)
        holdBack(at: now)
    }

    package mutating func deviceAppeared(at now: Seconds) { deadline = now + Self.openingTime }

    /// False if the report is for another device.
    package mutating func take(_ report: Report, at now: Seconds) -> Bool {
        guard latest.apply(report, asGamepad: number) else { return false }
        if hasCaughtUp { shown = latest } else { holdBack(at: now) }
        return true
    }

    package mutating func advance(to now: Seconds) {
        guard deadline <= now else { return }
        waiting.removeAll { now - $0.since > Self.longestWait }
        hasCaughtUp = waiting.isEmpty
        shown = hasCaughtUp ? latest : waiting.removeFirst().controls
        shown.axes.lowHalf = latest.axes.lowHalf
        deadline = hasCaughtUp ? .infinity : now + Pacer.shortestStateForEmulators
    }

    @inline(never)
    private mutating func holdBack(at now: Seconds) {
        shown.axes.lowHalf = latest.axes.lowHalf
        let isEdge = latest.pressed != (waiting.last?.controls ?? shown).pressed
        if isEdge, waiting.count < Self.capacity {
            waiting.append((latest, now))
        } else if !waiting.isEmpty {
            waiting[waiting.count - 1].controls = latest
        }
    }
}
