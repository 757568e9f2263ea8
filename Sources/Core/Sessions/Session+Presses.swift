import Basics
import Motion
import Wire

/// One press of a bound control. It keeps the meaning that it had when the finger landed, whatever the layers do.
struct Press: Sendable {
    enum Stage: Equatable, Sendable {
        case idle
        /// It may yet be a tap, a long press or half of a double tap.
        case down
        /// A second tap may follow.
        case lifted
        case holding(entry: Int)
    }

    var stage = Stage.idle
    var choice = BindingTable.Choice()
    /// When the packet with its last edge was made.
    var since: Seconds = 0
    var isFresh = false
    /// What a command's age counts from. Nil once it is in doubt what kind of press was meant.
    var commandTime: Seconds?
}

/// Tells taps, long presses and double taps apart.
///
/// It goes by when frames were made, and waits for one that shows that the time has passed. A timer would turn a tap
/// whose release is held up into a long press. Only classic clients, which may fall silent, get a timer.
extension Session {
    /// Whether the packet follows the last so closely that the time of its edges is known.
    private var isPrompt: Bool { lastMade - pressedAfter <= Self.longestSilence }

    @inline(never)
    mutating func press(_ control: UInt8, isFresh: Bool, _ output: inout OutputState) {
        let earlier = bindings.presses[Int(control)]
        if earlier.stage == .lifted, let second = earlier.choice.doubleTap {
            let longestGap = layout.bindings.entries[second].delay + Self.longestSilence
            if isFresh, lastMade - earlier.since < longestGap {
                enter(.holding(entry: second), control, &output)
                let isSure = isPrompt && earlier.commandTime != nil
                return begin(second, isFresh: true, commandTime: isSure ? pressedAfter : nil, &output)
            }
            tap(earlier.choice.main, commandTime: nil, &output)
        }
        let choice = layout.bindings.choice(for: control, under: bindings.layers)
        bindings.presses[Int(control)] = Press(
            choice: choice, since: lastMade, isFresh: isFresh, commandTime: isPrompt ? pressedAfter : nil)
        guard choice.longPress == nil, choice.doubleTap == nil else { return enter(.down, control, &output) }
        enter(.holding(entry: choice.main), control, &output)
        begin(choice.main, isFresh: isFresh, commandTime: pressedAfter, &output)
    }

    /// Only a fresh release of a fresh press is a tap. An ending makes none.
    @inline(never)
    mutating func lift(_ control: UInt8, isFresh: Bool, _ output: inout OutputState) {
        let press = bindings.presses[Int(control)]
        enter(.idle, control, &output)
        if case .holding(let entry) = press.stage { return end(entry, &output) }
        guard press.stage == .down, press.isFresh, isFresh else { return }
        let commandTime = isPrompt && press.commandTime != nil ? pressedAfter : nil
        guard press.choice.doubleTap != nil else {
            return tap(press.choice.main, commandTime: commandTime, &output)
        }
        bindings.presses[Int(control)].since = lastMade
        bindings.presses[Int(control)].commandTime = commandTime
        enter(.lifted, control, &output)
    }

    /// Call it once a frame's edges are taken. Without a date, a frame after a gap may be an old one that was held up.
    mutating func decidePresses(isDated: Bool, _ output: inout OutputState) {
        decidePresses(at: lastMade, isProof: isDated || isPrompt, &output)
    }

    mutating func decidePresses(at time: Seconds, isProof: Bool, _ output: inout OutputState) {
        var rest = bindings.undecided
        while let control = rest.popFirst() {
            let press = bindings.presses[Int(control)]
            guard time >= decisionTime(of: press) else {
                enter(press.stage, control, &output)
                continue
            }
            if press.stage == .lifted {
                enter(.idle, control, &output)
                tap(press.choice.main, commandTime: isProof ? press.commandTime : nil, &output)
            } else {
                let entry = press.choice.longPress ?? press.choice.main
                let commandTime = press.choice.longPress == nil ? press.commandTime : pressedAfter
                enter(.holding(entry: entry), control, &output)
                begin(entry, isFresh: press.isFresh, commandTime: isProof ? commandTime : nil, &output)
            }
        }
    }

    /// Taps the control that takes a shake, unless a finger is at work on it.
    @inline(never)
    mutating func tap(_ control: UInt8, ifShakenIn frame: Frame, _ output: inout OutputState) {
        let time = Double(frame.sensorTime) / 1e6
        guard let acceleration = frame.acceleration,
            motion.shake.follow(SIMD3(acceleration), at: time, injector.settings.tuning),
            bindings.presses[Int(control)].stage == .idle
        else { return }
        tap(layout.bindings.choice(for: control, under: bindings.layers).main, commandTime: nil, &output)
    }

    private func decisionTime(of press: Press) -> Seconds {
        let awaited = (press.stage == .down ? press.choice.longPress : nil) ?? press.choice.doubleTap
        return press.since + (awaited.map { layout.bindings.entries[$0].delay } ?? 0)
    }

    private mutating func enter(_ stage: Press.Stage, _ control: UInt8, _ output: inout OutputState) {
        let isUndecided = stage == .down || stage == .lifted
        bindings.presses[Int(control)].stage = stage
        bindings.undecided[control] = isUndecided
        guard isUndecided else { return }
        bindings.awaitsFrame = true
        if stream == nil { wake(at: decisionTime(of: bindings.presses[Int(control)]), &output) }
    }
}
