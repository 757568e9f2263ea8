import Basics
import Glibc
import Motion

/// What a session remembers of its bound sticks and triggers, in the order of the analogue controls.
struct StickStates: Sendable {
    var mouse = StickMouse()
    /// What the sticks that move the mouse add up to, while a frame is read.
    var velocity = SIMD2<Double>.zero
    /// The entry that each last followed.
    var entries: [Int?]
    /// For a flick stick that is pushed: where to, in radians clockwise from up.
    var angles: [Double?]

    init(for layout: Layout) {
        entries = Array(repeating: nil, count: layout.hasBoundAnalogues ? layout.analogueControls.count : 0)
        angles = Array(repeating: nil, count: entries.count)
    }
}

/// Dead zones, curves and layers of analogue controls, and the sticks that move the mouse.
extension Session {
    private static var fullDeflection: Double { 32767 }
    private static var mouseDefaults: (deadZone: Double, curve: Double, speed: Double) { (0.1, 2, 1500) }
    private static var flickDeadZone: Double { 0.75 }
    /// A flick stick lets go this far inside its dead zone, so that a thumb on the line does not flick again.
    private static var flickRelease: Double { 0.8 }

    /// The action that an analogue control last followed.
    func action(inSlot slot: Int) -> Action {
        let entry = sticks.entries.isEmpty ? nil : sticks.entries[slot]
        return entry.map { layout.bindings.entries[$0].binding.action }
            ?? layout.actions[Int(layout.analogueControls[slot])]
    }

    /// Moves a bound control into the layer that decides it, and returns its position as the binding shapes it.
    @inline(never)
    mutating func shape(_ slot: Int, _ position: SIMD2<Int32>, _ output: inout OutputState) -> SIMD2<Int32> {
        let index = layout.bindings.choice(for: layout.analogueControls[slot], under: bindings.layers).main
        let isNew = sticks.entries[slot] != index
        if isNew {
            if action(inSlot: slot) != layout.bindings.entries[index].binding.action { rest(slot, &output) }
            sticks.entries[slot] = index
        }
        let binding = layout.bindings.entries[index].binding
        let point = SIMD2<Double>(position) / Self.fullDeflection
        switch binding.action {
        case .mouseStick:
            let standard = Self.mouseDefaults
            let shaped = Self.shaped(
                point, binding.deadZone ?? standard.deadZone, binding.curve ?? standard.curve)
            sticks.velocity += shaped * (binding.speed ?? standard.speed)
        case .flickStick:
            flick(slot, to: point, deadZone: binding.deadZone ?? Self.flickDeadZone, isNew: isNew)
        case _ where binding.deadZone != nil || binding.curve != nil:
            let shaped = Self.shaped(point, binding.deadZone ?? 0, binding.curve ?? 1) * Self.fullDeflection
            return SIMD2(Int32(shaped.x.rounded()), Int32(shaped.y.rounded()))
        default:
            break
        }
        return position
    }

    /// Call it once all of a frame's sticks are shaped.
    @inline(never)
    mutating func steerMouse(_ output: inout OutputState) {
        let velocity = exchange(&sticks.velocity, with: .zero)
        sticks.mouse.steer(velocity, at: lastHeard, until: lastHeard + Self.longestSilence)
        moveMouse(at: lastHeard, &output)
    }

    @inline(never)
    mutating func moveMouse(at time: Seconds, _ output: inout OutputState) {
        let step = sticks.mouse.advance(to: time)
        if step.slide != .zero { slide(by: step.slide, &output) }
        if step.turn != 0 { output.move(.by(dx: step.turn, dy: 0), on: injector.settings.screen, seat: seat) }
        output.deadline = min(output.deadline, sticks.mouse.deadline)
    }

    /// The dead zone is round, and what lies outside it is stretched, so that no direction or speed is lost.
    private static func shaped(_ point: SIMD2<Double>, _ deadZone: Double, _ curve: Double) -> SIMD2<Double> {
        let length = hypot(point.x, point.y)
        guard length > deadZone else { return .zero }
        return point * (pow((min(length, 1) - deadZone) / (1 - deadZone), curve) / length)
    }

    /// A stick that is already pushed when a session or a layer begins turns the view, but does not flick.
    private mutating func flick(_ slot: Int, to point: SIMD2<Double>, deadZone: Double, isNew: Bool) {
        let before = sticks.angles[slot]
        let isPushed = hypot(point.x, point.y) > deadZone * (before == nil ? 1 : Self.flickRelease)
        let angle = atan2(point.x, -point.y)
        sticks.angles[slot] = isPushed ? angle : nil
        guard isPushed, !isNew else { return }
        let countsPerRadian = injector.settings.tuning.countsPerTurn / (2 * .pi)
        if let before {
            sticks.mouse.turn(by: remainder(angle - before, 2 * .pi) * countsPerRadian)
        } else {
            sticks.mouse.flick(by: angle * countsPerRadian, at: lastHeard)
        }
    }
}
