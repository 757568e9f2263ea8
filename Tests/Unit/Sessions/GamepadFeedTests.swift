import Basics
import Testing

@testable import Sessions

@Suite struct GamepadFeedTests {
    private var feed = GamepadFeed(Seat(number: 2), at: 0)
    private let a = KeyCode(name: "BTN_A")!
    private let b = KeyCode.touchpad

    private mutating func tap(_ key: KeyCode, at now: Seconds, on number: UInt8 = 2) {
        for isDown in [true, false] {
            _ = feed.take(.key(key, isDown: isDown, on: .gamepad(number)), at: now)
        }
    }

    /// What the device is told until the feed has caught up, each with its time in hundredths.
    private mutating func played() -> [String] {
        var told: [String] = []
        while case (let now, let before) = (feed.deadline, feed.shown), now < .infinity {
            feed.advance(to: now)
            feed.shown.changes(since: before, asGamepad: 2) {
                guard case .key(let key, let isDown, _) = $0 else { return told.append("axes") }
                told.append("\(Int((now * 100).rounded())) \(isDown ? "+" : "-")\(key == a ? "A" : "B")")
            }
        }
        return told
    }

    @Test mutating func earlyTapsComeInOrderOnceAGameCanSeeThem() {
        tap(a, at: 0)
        tap(a, at: 0, on: 1)
        feed.deviceAppeared(at: 1)
        tap(b, at: 1.5)
        #expect(played() == ["200 +A", "204 -A", "208 +B", "212 -B"])
        _ = feed.take(.key(a, isDown: true, on: .gamepad(2)), at: 3)
        #expect(feed.shown.isDown(a))
    }

    @Test mutating func sticksNeverWaitButTheDpadDoes() {
        _ = feed.take(.axes(of: 2, from: .zero, to: [9, 0, 0, 0, 0, 0, -1, 0]), at: 0)
        _ = feed.take(.axes(of: 2, from: .zero, to: [7, 0, 0, 0, 0, 0, 0, 0]), at: 0)
        #expect(feed.shown.axes == [7, 0, 0, 0, 0, 0, 0, 0])
        feed.deviceAppeared(at: 0)
        #expect(played() == ["axes", "axes"])
    }

    @Test mutating func aStaleTapIsDroppedButAHoldIsNot() {
        tap(a, at: 0)
        _ = feed.take(.key(b, isDown: true, on: .gamepad(2)), at: 0)
        feed.deviceAppeared(at: 8)
        #expect(played() == ["900 +B"])
    }

    @Test mutating func aFloodLeavesNothingDown() {
        for _ in 0..<500 { tap(a, at: 0) }
        feed.deviceAppeared(at: 0)
        #expect(played().count == 64 && feed.shown == GamepadControls())
    }
}
