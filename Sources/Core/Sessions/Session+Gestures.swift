import Basics
import CEvdev
import Wire

/// What a session remembers of its touchpads' gestures.
struct GestureState: Sendable {
    /// The client's sums when last seen.
    var sums = Gestures()
    /// Not yet written.
    var scroll = SIMD2<Int32>.zero
    var zoom: Int32 = 0
    /// Written, but not yet a whole notch for the programs that know no finer ones.
    var partOfNotch = SIMD2<Int32>.zero
    var holdsControl = false
    /// While a zoom is under way: when its next step is due.
    var deadline = Seconds.infinity
}

/// A pinch is Ctrl with the wheel. Those are two devices with no order between them, so each step is given time.
extension Session {
    private static var zoomStep: Seconds { 0.05 }
    /// More than anyone taps before a silence ends the session.
    private static var mostRightClicks: UInt8 { 16 }

    @inline(never)
    mutating func take(_ sums: Gestures, _ output: inout OutputState) {
        let before = exchange(&gestures.sums, with: sums)
        guard sums != before, layout.actions.contains(.touchpad) else { return }
        slide(by: .zero, &output)
        gestures.scroll &+= SIMD2(truncatingIfNeeded: sums.scroll &- before.scroll)
        gestures.zoom &+= Int32(sums.zoom &- before.zoom)
        if gestures.deadline == .infinity { stepGestures(at: lastHeard, &output) }
        for _ in 0..<min(sums.rightClicks &- before.rightClicks, Self.mostRightClicks) {
            set(KeyCode(BTN_RIGHT), down: true, &output)
            set(KeyCode(BTN_RIGHT), down: false, &output)
        }
    }

    @inline(never)
    mutating func advanceGestures(to now: Seconds, _ output: inout OutputState) {
        if gestures.deadline <= now { stepGestures(at: now, &output) }
        output.deadline = min(output.deadline, gestures.deadline)
    }

    mutating func endGestures(_ output: inout OutputState) {
        if gestures.holdsControl { set(KeyCode(KEY_LEFTCTRL), down: false, &output) }
        gestures = GestureState(sums: gestures.sums)
    }

    private mutating func stepGestures(at now: Seconds, _ output: inout OutputState) {
        // Scrolling waits for a zoom to end, since with Ctrl it would be one.
        if !gestures.holdsControl { writeScroll(at: now, &output) }
        let isZooming = gestures.zoom != 0
        gestures.deadline = isZooming || gestures.holdsControl ? now + Self.zoomStep : .infinity
        output.deadline = min(output.deadline, gestures.deadline)
        if isZooming != gestures.holdsControl {
            gestures.holdsControl = isZooming
            output.add(
                .key(KeyCode(KEY_LEFTCTRL), isDown: isZooming, mode: settings.mode), seat: seat, at: now)
        } else if isZooming {
            output.add(.scroll(dx: 0, dy: exchange(&gestures.zoom, with: 0)), seat: seat, at: now)
        }
    }

    private mutating func writeScroll(at now: Seconds, _ output: inout OutputState) {
        let steps = exchange(&gestures.scroll, with: .zero)
        guard steps != .zero else { return }
        let sum = gestures.partOfNotch &+ steps
        gestures.partOfNotch = sum % 120
        output.add(.fineScroll(steps: steps, notches: sum / 120), seat: seat, at: now)
    }
}
