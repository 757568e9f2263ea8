import Basics
import Wire

/// What a session remembers of its layout's `BindingTable`.
struct BindingStates: Sendable {
    struct Run: Sendable {
        var isOn = false
        /// Whether the repeated part is down, and when that changes next.
        var isRepeatDown = false
        var repeatsAt = Seconds.infinity
        /// When the packet that began it was made.
        var since: Seconds = 0
        var endsAt = Seconds.infinity
    }

    /// No run changes by itself before this.
    var deadline = Seconds.infinity
    /// The time of the last `advance` that had work here.
    var advancedTo = -Seconds.infinity
    /// Whether a frame that changes no control may still decide a press or bring a stick into another layer.
    var awaitsFrame = false
    /// For the phone. Nil if the layout has neither toggles nor layers.
    var switches: Switches?
    var layers = LayerStack()
    var gyroHolders = 0
    var undecided = ControlSet()
    /// By entry.
    var runs: [Run]
    /// By control.
    var presses: [Press]

    init(for table: BindingTable) {
        runs = Array(repeating: Run(), count: table.entries.count)
        presses = Array(repeating: Press(), count: runs.isEmpty ? 0 : table.controlCount)
        if !table.layerNames.isEmpty || !table.toggles.isEmpty { switches = Switches() }
    }
}

/// Turns bindings on and off: toggles, turbo, repeated scrolling, layers and commands.
extension Session {
    /// What goes on by itself stops once frames have been missing this long, since the finger may have lifted.
    static var longestSilence: Seconds { 0.25 }
    private static var scrollDelay: Seconds { 0.4 }
    private static var scrollRate: Double { 12 }
    /// A classic session has no pacer to make a tap last.
    private static var classicTap: Seconds { 0.05 }

    /// The time of the packet or the timer that is being served.
    var now: Seconds { max(lastHeard, bindings.advancedTo) }

    /// The one place where a command is run, and only if there is a time to count its age from.
    mutating func begin(_ index: Int, isFresh: Bool, commandTime: Seconds?, _ output: inout OutputState) {
        if let latch = layout.bindings.entries[index].latch {
            guard isFresh else { return }
            turn(latch, on: !bindings.runs[latch].isOn, &output)
            return showSwitches()
        }
        turn(index, on: false, &output)
        turn(index, on: true, isFresh: isFresh, &output)
        guard isFresh, let commandTime, let command = layout.bindings.entries[index].command else { return }
        let entry = layout.bindings.entries[index]
        let control = layout.profile.controls[entry.control]
        output.commandPresses.append(
            OutputState.CommandPress(
                command: command, arguments: entry.binding.arguments, control: control.id,
                label: entry.binding.label ?? control.label, sender: sender, time: commandTime))
    }

    mutating func end(_ index: Int, _ output: inout OutputState) {
        if layout.bindings.entries[index].latch == nil { turn(index, on: false, &output) }
    }

    mutating func tap(_ index: Int, commandTime: Seconds?, _ output: inout OutputState) {
        begin(index, isFresh: true, commandTime: commandTime, &output)
        guard stream == nil, layout.bindings.entries[index].latch == nil else { return end(index, &output) }
        bindings.runs[index].endsAt = now + Self.classicTap
        wake(at: now + Self.classicTap, &output)
    }

    /// Turns every toggle off, and forgets the presses that were not yet decided.
    mutating func endBindings(_ output: inout OutputState) {
        for index in bindings.runs.indices { turn(index, on: false, &output) }
        for index in bindings.presses.indices { bindings.presses[index] = Press() }
        (bindings.undecided, bindings.deadline) = (ControlSet(), .infinity)
        if bindings.switches != nil { showSwitches() }
    }

    mutating func holdLayer(named name: String, _ isDown: Bool) {
        guard let index = layout.bindings.layerNames.firstIndex(of: name) else { return }
        bindings.layers.hold(index + 1, isDown)
        bindings.awaitsFrame = true
        showSwitches()
    }

    mutating func wake(at time: Seconds, _ output: inout OutputState) {
        bindings.deadline = min(bindings.deadline, time)
        output.deadline = min(output.deadline, time)
    }

    @inline(never)
    mutating func advanceBindings(to time: Seconds, _ output: inout OutputState) {
        guard bindings.deadline <= time else { return wake(at: bindings.deadline, &output) }
        (bindings.advancedTo, bindings.deadline) = (time, .infinity)
        if stream == nil { decidePresses(at: time, isProof: false, &output) }
        for index in bindings.runs.indices where bindings.runs[index].isOn {
            if bindings.runs[index].endsAt <= time { turn(index, on: false, &output) }
            if bindings.runs[index].repeatsAt <= time { alternate(index, &output) }
            wake(at: min(bindings.runs[index].endsAt, bindings.runs[index].repeatsAt), &output)
        }
    }

    private mutating func turn(_ index: Int, on: Bool, isFresh: Bool = true, _ output: inout OutputState) {
        let run = bindings.runs[index]
        guard run.isOn != on else { return }
        let entry = layout.bindings.entries[index]
        bindings.runs[index] = BindingStates.Run(isOn: on, isRepeatDown: on, since: lastMade)
        if on { perform(entry.steady, down: true, isFresh: isFresh, &output) }
        if let repeated = entry.repeated, on || run.isRepeatDown {
            perform(repeated, down: on, isFresh: isFresh, &output)
        }
        guard on else { return perform(entry.steady, down: false, isFresh: isFresh, &output) }
        // A classic client's scroll button gives one notch.
        guard entry.repeated != nil, stream != nil || entry.binding.turbo != nil || entry.latch != nil else {
            return
        }
        bindings.runs[index].repeatsAt = now + Self.halfPeriod(of: entry)
        wake(at: bindings.runs[index].repeatsAt, &output)
    }

    private mutating func alternate(_ index: Int, _ output: inout OutputState) {
        let (entry, run) = (layout.bindings.entries[index], bindings.runs[index])
        guard let repeated = entry.repeated else { return }
        let half = Self.halfPeriod(of: entry)
        // A timer that is a little late keeps the rate, and one that is very late makes up nothing.
        bindings.runs[index].repeatsAt = max(run.repeatsAt + half, now + 0.9 * half)
        // A tap whose release is delayed must not scroll on, so a frame has to show that the finger stayed.
        let mayScroll = lastMade - run.since >= Self.scrollDelay && now - lastHeard < Self.longestSilence
        guard entry.binding.turbo != nil || entry.latch != nil || mayScroll else { return }
        bindings.runs[index].isRepeatDown.toggle()
        perform(repeated, down: !run.isRepeatDown, isFresh: true, &output)
    }

    private static func halfPeriod(of entry: BindingTable.Entry) -> Seconds {
        0.5 / (entry.binding.turbo ?? scrollRate)
    }

    private mutating func showSwitches() {
        var (lit, rest) = (ControlSet(), layout.bindings.toggles)
        while let control = rest.popFirst() {
            lit[control] = layout.bindings.isLit(control, under: bindings.layers) { bindings.runs[$0].isOn }
        }
        bindings.switches = Switches(layers: bindings.layers.packed, toggled: lit.words)
    }
}
