import Basics
import Remote

/// The buttons and the tilt that the keys stand for. A terminal reports no releases, so a letter is a tap unless
/// Tab came before it.
struct Pad {
    typealias Button = RemoteControl.Button
    typealias Edge = (button: Button, isDown: Bool)

    /// Long enough for a game that looks at its keys once a frame.
    private static let tapTime: Seconds = 0.05
    /// In radians. One step is 20 counts at the default sensitivity.
    private static let aimStep = 0.01
    /// One step gets past the host's dead zone.
    private static let rollStep = 0.1
    /// Short of vertical, where yaw means nothing.
    private static let tiltLimit = 1.4

    private(set) var sample = RemoteControl.Sample()
    private(set) var held: [Button] = []
    private(set) var tapped: Button?
    private(set) var holdsNext = false
    /// When to call `endTap`.
    private(set) var deadline = Seconds.infinity

    mutating func take(_ key: TerminalKey, at now: Seconds) -> [Edge] {
        let holds = exchange(&holdsNext, with: false)
        switch key {
        case .character("\t"): holdsNext = !holds
        case .character(" "): return letGo()
        case .character("0"): sample = RemoteControl.Sample()
        case .character("["), .character(","): Self.tilt(&sample.roll, by: -Self.rollStep)
        case .character("]"), .character("."): Self.tilt(&sample.roll, by: Self.rollStep)
        case .character(let letter):
            guard let button = Button.allCases.first(where: { $0.letter.lowercased() == String(letter) })
            else { break }
            return endTap() + [strike(button, holds: holds, at: now)]
        case .arrow(let direction, let isModified):
            let step =
                Self.aimStep * (isModified ? 10 : 1) * (direction == .up || direction == .left ? 1 : -1)
            switch direction {
            case .up, .down: Self.tilt(&sample.pitch, by: step)
            case .left, .right: sample.yaw = (sample.yaw + step).remainder(dividingBy: 2 * .pi)
            }
        case .enter, .escape: break
        }
        return []
    }

    mutating func endTap() -> [Edge] {
        deadline = .infinity
        return exchange(&tapped, with: nil).map { [($0, false)] } ?? []
    }

    /// Ends all that goes on by itself: buttons that are down, and the turning that a roll causes.
    mutating func letGo() -> [Edge] {
        (sample.roll, holdsNext) = (0, false)
        return endTap() + exchange(&held, with: []).reversed().map { ($0, false) }
    }

    private mutating func strike(_ button: Button, holds: Bool, at now: Seconds) -> Edge {
        guard !held.contains(button) else {
            held.removeAll { $0 == button }
            return (button, false)
        }
        if holds { held.append(button) } else { (tapped, deadline) = (button, now + Self.tapTime) }
        return (button, true)
    }

    private static func tilt(_ angle: inout Double, by step: Double) {
        angle = min(max(angle + step, -tiltLimit), tiltLimit)
    }
}

extension RemoteControl.Button {
    var letter: String { String(Unicode.Scalar(UInt8(ascii: "A") + UInt8(rawValue))) }
}
