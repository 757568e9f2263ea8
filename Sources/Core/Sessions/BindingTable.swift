import Basics

/// A profile's bindings in flat lists, so that a session keeps their state by position and allocates nothing.
struct BindingTable: Sendable {
    /// A binding, with its defaults filled in.
    struct Entry: Sendable {
        let binding: Binding
        /// Its position in the profile.
        let control: Int
        /// The part of the action that stays down, and the part that is pressed again and again.
        let steady: Action
        let repeated: Action?
        let command: String?
        /// For a long press or a double tap.
        let delay: Seconds
        /// For a toggle: the entry that holds the state, which all toggles of one action share.
        let latch: Int?
    }

    /// An assignment, as positions among the entries.
    struct Choice: Sendable {
        var main = 0
        var longPress: Int?
        var doubleTap: Int?
    }

    private static var longPressDelay: Double { 400 }
    private static var doubleTapDelay: Double { 250 }

    private(set) var entries: [Entry] = []
    /// The controls that do more than follow a finger. Only these are looked up here.
    private(set) var bound = ControlSet()
    /// Sorted. A layer's number is its position here, from 1.
    let layerNames: [String]
    /// By control, and then by layer with the base first. Each `touch` follows the controls as one more.
    private var choices: [[Choice?]] = []
    /// The controls that have a toggle somewhere.
    private(set) var toggles = ControlSet()
    /// Whether motion rests until a `gyro` action is held.
    private(set) var waitsForGyro = false
    private var latches: [String: Int] = [:]

    var controlCount: Int { choices.count }

    init(_ controls: [Profile.Control]) {
        layerNames = Set(controls.flatMap(\.bindings.layers.keys)).sorted()
        for (index, control) in controls.enumerated() { add(control.bindings, of: index) }
        for (index, control) in controls.enumerated() {
            guard let touch = control.bindings.touch else { continue }
            bound[UInt8(choices.count)] = true
            choices.append([add(Assignment(touch), of: index)])
        }
    }

    /// What a bound control does now: the newest layer that changes it decides.
    func choice(for control: UInt8, under layers: LayerStack) -> Choice {
        choices[Int(control)][layer(deciding: control, among: layers)] ?? Choice()
    }

    /// Whether a toggle of the control is on. While a layer gives it another meaning, only that one counts.
    func isLit(_ control: UInt8, under layers: LayerStack, isOn: (Int) -> Bool) -> Bool {
        func isLatched(_ entry: Int?) -> Bool { entry.flatMap { entries[$0].latch }.map(isOn) ?? false }
        let deciding = layer(deciding: control, among: layers)
        for layer in choices[Int(control)].indices where deciding == 0 || layer == deciding {
            guard let choice = choices[Int(control)][layer] else { continue }
            if isLatched(choice.main) || isLatched(choice.longPress) || isLatched(choice.doubleTap) {
                return true
            }
        }
        return false
    }

    private func layer(deciding control: UInt8, among layers: LayerStack) -> Int {
        let own = choices[Int(control)]
        return layers.newest { $0 < own.count && own[$0] != nil } ?? 0
    }

    private mutating func add(_ bindings: Bindings, of control: Int) {
        let main = bindings.base.main
        var plain = Bindings(Assignment(Binding((main.action, main.spelling))))
        (plain.pad, plain.touch) = (bindings.pad, bindings.touch)
        guard bindings != plain || main.action.parts.contains(where: \.keepsState) else {
            return choices.append([])
        }
        bound[UInt8(control)] = true
        var own: [Choice?] = [add(bindings.base, of: control)]
        for name in layerNames { own.append(bindings.layers[name].map { add($0, of: control) }) }
        choices.append(own)
    }

    private mutating func add(_ assignment: Assignment, of control: Int) -> Choice {
        Choice(
            main: add(assignment.main, of: control),
            longPress: assignment.longPress.map { add($0, of: control, after: Self.longPressDelay) },
            doubleTap: assignment.doubleTap.map { add($0, of: control, after: Self.doubleTapDelay) })
    }

    private mutating func add(_ binding: Binding, of control: Int, after milliseconds: Double = 0) -> Int {
        let parts = binding.action.parts
        func repeats(_ part: Action) -> Bool { binding.turbo == nil ? part.scrolls : part.takesTurbo }
        var latch: Int?
        if let name = binding.toggleName {
            latch = latches[name] ?? entries.count
            latches[name] = latch
            toggles[UInt8(choices.count)] = true
        }
        waitsForGyro = waitsForGyro || parts.contains(.gyro)
        entries.append(
            Entry(
                binding: binding, control: control, steady: .several(parts.filter { !repeats($0) }),
                repeated: parts.contains(where: repeats) ? .several(parts.filter(repeats)) : nil,
                command: parts.lazy.compactMap { if case .command(let name) = $0 { name } else { nil } }
                    .first,
                delay: (binding.milliseconds ?? milliseconds) / 1000, latch: latch))
        return entries.count - 1
    }
}

extension Action {
    fileprivate var scrolls: Bool { if case .scroll = self { true } else { false } }

    /// Whether even a control with nothing but this action needs an entry.
    fileprivate var keepsState: Bool {
        scrolls || runsCommand || self == .gyro || self == .mouseStick || self == .flickStick
    }
}
