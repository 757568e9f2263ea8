import Basics
import Motion
import Profiles
import Seeded
import Sessions
import Testing
import Wire

extension Seeded {
    private mutating func pick(_ choices: String...) -> String { choices[below(choices.count)] }

    /// Few keys, so that controls share them.
    private mutating func button(_ extra: String = "") -> String {
        let action = pick(
            "KEY_A", "KEY_B+KEY_A", "BTN_SIDE+gyro", "BTN_A", "BTN_TL2", "layer:a", "layer:b+KEY_B", "clutch",
            "KEY_A+scroll:up", "command:door", "KEY_B+command:door")
        var fields = #""action": "\#(action)""# + extra
        if action.contains("command") { return fields }
        if chance(0.3) { fields += #", "toggle": true"# }
        if chance(0.3), action.contains("_"), extra.isEmpty { fields += #", "turbo": 12"# }
        return fields
    }

    private mutating func assignment(isStick: Bool) -> String {
        if isStick {
            let action = pick(
                "mouse", "flick", "left", "KEY_A,KEY_B,BTN_A,BTN_SIDE", "KEY_B,KEY_C,KEY_A,KEY_A")
            return #""action": "stick:\#(action)", "deadZone": 0.2"#
        }
        let long = chance(0.4) ? #", "longPress": {\#(button()), "ms": 150}"# : ""
        let double = chance(0.4) ? #", "doubleTap": {\#(button())}"# : ""
        return button(long + double)
    }

    /// Six buttons, and then two sticks with a touch each.
    fileprivate mutating func boundProfile() -> Profile? {
        let controls = (0..<8).map { index in
            let layers = ["a", "b"].compactMap {
                chance(0.4) ? #""\#($0)": {\#(assignment(isStick: index >= 6))}"# : nil
            }
            let touch = index >= 6 ? #", "touch": "\#(pick("gyro", "KEY_A", "layer:a"))""# : ""
            return assignment(isStick: index >= 6) + touch
                + #", "layers": {\#(layers.joined(separator: ","))}"#
        }
        return try? profile(fields: controls)
    }
}

@Suite struct BindingPropertyTests {
    @Test(arguments: 0..<30) func noSequenceLeavesAnythingHeldOrRunsACommandTwice(seed: Int) throws {
        var random = Seeded(seed)
        // A few are refused, for a layer that cannot be left.
        let profiles = (0..<5).compactMap { _ in random.boundProfile() }
        var thumbs = Thumbs(try #require(profiles.first), mode: .aim)
        var (presses, revision, held) = (0, UInt32(1), Set<UInt8>())
        thumbs.table.send(.ping)
        for _ in 0..<400 {
            let control = UInt8(random.below(10))
            switch random.below(100) {
            case 0..<45:
                let isDown = held.remove(control) == nil
                if isDown { held.insert(control) }
                presses += isDown ? 1 : 0
                thumbs.set(control, down: isDown)
            case 45..<55: thumbs.push(6 + control % 2, random.number(-1...1), random.number(-1...1))
            case 55..<62:
                thumbs.table.send(
                    .ping, .button(ClassicButton.allCases[Int(control)], down: random.chance(0.5)))
            case 62..<68: thumbs.isCut = random.chance(0.3)
            case 68..<70:
                revision += 1
                thumbs.table.sessions.layouts.standard = Layout(
                    profiles[random.below(profiles.count)], revision: revision)
                thumbs.frame.revision = revision
            case 70: thumbs.table.sessions.end(.connectionClosed) { _ in true }
            case 71: thumbs.table.wait(2)
            default: thumbs.wait(random.number(0...0.2))
            }
            if thumbs.answer?.status != .live || thumbs.frame.session == 0 { thumbs.join() }
        }
        thumbs.table.wait(ClassicPacket.timeout + 1)
        let output = thumbs.table.sessions.output
        var down = Set<[AnyHashable]>()
        for case .key(let key, let isDown, let device) in output.reports {
            #expect(isDown ? down.insert([key, device]).inserted : down.remove([key, device]) != nil)
        }
        #expect(
            output.reports.count > 50 && down.isEmpty && output.seats.allSatisfy { $0.gamepad.axes == .zero })
        #expect(output.commandPresses.count(where: { $0.sender.device != nil }) <= presses)
        thumbs.table.sessions.advance(to: thumbs.table.now)
        #expect(thumbs.table.sessions.output.deadline == .infinity)
    }

    /// The other property would pass a key that sticks until the session ends.
    @Test(arguments: 0..<30) func onceTheFingersLiftOnlyTogglesHoldAnything(seed: Int) throws {
        var random = Seeded(seed)
        var profile = try #require((0..<5).compactMap { _ in random.boundProfile() }.first)
        profile = try Profile(file: Array(profile.exported.replacing("true", with: "false").utf8))
        var thumbs = Thumbs(profile)
        for _ in 0..<200 {
            thumbs.isCut = random.chance(0.3)
            thumbs.set(UInt8(random.below(10)), down: random.chance(0.5))
            thumbs.push(UInt8(6 + random.below(2)), random.number(-1...1), random.number(-1...1))
            thumbs.wait(random.number(0...0.08))
        }
        thumbs.isCut = false
        for control in 0..<10 as Range<UInt8> { thumbs.set(control, down: false) }
        for stick in 6...7 as ClosedRange<UInt8> { thumbs.push(stick, 0, 0) }
        thumbs.wait(1)
        let output = thumbs.table.sessions.output
        #expect(thumbs.answer?.status == .live && thumbs.answer?.switches == Switches())
        #expect(
            output.heldKeys.isEmpty && output.seats[0].gamepad.axes == .zero && output.deadline == .infinity)
    }
}
