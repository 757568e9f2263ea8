import Basics
import Motion
import Sessions
import Testing
import Wire

private let gestures = #""action": "KEY_A", "longPress": "KEY_L", "doubleTap": "KEY_D""#

@Suite struct ButtonBindingTests {
    @Test func aToggleStaysUntilTheNextPressAndIsShown() throws {
        var thumbs = try Thumbs(#""action": "none""#, #""action": "KEY_C", "toggle": true"#)
        thumbs.press(1, then: 1)
        #expect(thumbs.keys() == "+KEY_C" && thumbs.answer?.switches?.toggled[0] == 2)
        thumbs.press(1)
        #expect(thumbs.keys() == "-KEY_C" && thumbs.answer?.switches == Switches())
    }

    @Test func aToggleEndsWithItsSessionAndAHeldFingerDoesNotFlipItAgain() throws {
        var thumbs = try Thumbs(#""action": "KEY_C", "toggle": true"#)
        thumbs.set(0, down: true)
        thumbs.table.wait(2)
        thumbs.join()
        thumbs.wait(0.1)
        #expect(thumbs.keys() == "+KEY_C -KEY_C")
    }

    @Test func aPlainProfileIsToldOfNoSwitches() { #expect(Thumbs(.classic).answer?.switches == nil) }

    @Test(arguments: [1, 5, 12]) func turboKeepsItsRateAndStopsWithTheFinger(rate: Int) throws {
        var thumbs = try Thumbs(#""action": "BTN_LEFT", "turbo": \#(rate)"#)
        thumbs.press(0, for: 1.98)
        #expect(
            thumbs.keys() == Array(repeating: "+BTN_LEFT -BTN_LEFT", count: 2 * rate).joined(separator: " "))
        thumbs.wait(0.6)
        #expect(thumbs.table.sessions.output.deadline == .infinity)
    }

    @Test func severalActionsBeginInOrderAndEndInReverse() throws {
        var thumbs = try Thumbs(#""action": "KEY_LEFTCTRL+scroll:up""#)
        thumbs.press(0)
        let key = KeyCode(name: "KEY_LEFTCTRL")!
        #expect(
            thumbs.table.reports() == [
                .key(key, isDown: true, on: .keyboard), .scroll(dx: 0, dy: 1),
                .key(key, isDown: false, on: .keyboard),
            ])
    }

    @Test func aHeldScrollButtonRepeatsButNotWhileItsReleaseIsLost() throws {
        var thumbs = try Thumbs(#""action": "scroll:down""#)
        thumbs.press(0, for: 0.38)
        #expect(thumbs.table.reports().count == 1)
        thumbs.press(0, for: 1.42)
        #expect(thumbs.table.reports().count == 1 + 12)
        thumbs.set(0, down: true)
        thumbs.isCut = true
        thumbs.set(0, down: false)
        thumbs.wait(1)
        thumbs.isCut = false
        thumbs.wait(0.2)
        #expect(thumbs.table.reports().count == 1)
    }

    @Test func aClassicClientScrollsOneNotchAndSetsNoTimer() {
        var table = Table(profile: profile("scroll:down"))
        table.send(.ping, .down("A"))
        #expect(table.sessions.output.deadline == .infinity && table.reports().count == 1)
    }

    @Test func aTapALongPressAndADoubleTapExcludeEachOther() throws {
        var thumbs = try Thumbs(gestures)
        thumbs.press(0, then: 0.22)
        #expect(thumbs.keys() == "")
        thumbs.wait(0.1)
        #expect(thumbs.keys() == "+KEY_A -KEY_A")
        thumbs.set(0, down: true)
        thumbs.wait(0.42)
        #expect(thumbs.keys() == "+KEY_L")
        thumbs.set(0, down: false)
        thumbs.wait(0.5)
        #expect(thumbs.keys() == "-KEY_L")
        thumbs.press(0)
        thumbs.press(0, for: 1, then: 0.5)
        #expect(thumbs.keys() == "+KEY_D -KEY_D")
    }

    @Test func withoutALongPressAHeldButtonHoldsItsOwnAction() throws {
        var thumbs = try Thumbs(#""action": "KEY_A", "doubleTap": {"action": "KEY_D", "ms": 100}"#)
        thumbs.set(0, down: true)
        thumbs.wait(0.12)
        #expect(thumbs.keys() == "+KEY_A")
    }

    @Test func aTapWhoseReleaseIsHeldUpIsNoLongPress() throws {
        var thumbs = try Thumbs(gestures)
        thumbs.set(0, down: true)
        thumbs.isCut = true
        thumbs.press(0, then: 1)
        thumbs.isCut = false
        thumbs.wait(0.5)
        #expect(thumbs.keys() == "+KEY_A -KEY_A")
    }

    @Test func tapsThatArriveTogetherAreAllWrittenAndSpacedOut() throws {
        var thumbs = try Thumbs(#""action": "KEY_A", "longPress": "KEY_L""#)
        thumbs.isCut = true
        for _ in 0..<3 { thumbs.press(0) }
        thumbs.isCut = false
        thumbs.send()
        #expect(thumbs.keys() == "+KEY_A")
        thumbs.wait(0.2)
        #expect(thumbs.keys() == "-KEY_A +KEY_A -KEY_A +KEY_A -KEY_A")
    }

    @Test func aClassicClientsPressesAreTimedByTheHost() throws {
        var table = Table(profile: try profile(fields: [gestures]))
        table.send(.ping, .down("A"), .up("A"))
        table.wait(0.26)
        #expect(table.keys() == "+KEY_A")
        table.wait(0.05)
        table.send(.down("A"))
        table.wait(0.41)
        table.send(.up("A"))
        #expect(table.keys() == "-KEY_A +KEY_L -KEY_L")
    }

    @Test func anEndingMakesNoTap() throws {
        var thumbs = try Thumbs(gestures, gestures)
        thumbs.press(0)
        thumbs.set(1, down: true)
        thumbs.table.wait(2)
        #expect(thumbs.keys() == "")
    }

    @Test func aButtonKeepsTheMeaningThatItWasPressedWith() throws {
        var thumbs = try Thumbs(
            #""action": "layer:menu""#, #""action": "KEY_A", "layers": {"menu": "KEY_B"}"#)
        thumbs.set(1, down: true)
        thumbs.set(0, down: true)
        #expect(thumbs.keys() == "+KEY_A" && thumbs.answer?.switches?.layers == 1)
        thumbs.set(1, down: false)
        thumbs.set(1, down: true)
        thumbs.set(0, down: false)
        thumbs.wait(0.1)
        #expect(thumbs.keys() == "-KEY_A +KEY_B" && thumbs.answer?.switches?.layers == 0)
    }

    @Test func theNewestLayerThatChangesAControlDecides() throws {
        var thumbs = try Thumbs(
            #""action": "layer:a", "toggle": true"#, #""action": "layer:b""#,
            #""action": "KEY_0", "layers": {"a": "KEY_A", "b": "KEY_B"}"#,
            #""action": "KEY_1", "layers": {"b": {"action": "layer:a", "toggle": true}}"#)
        thumbs.set(1, down: true)
        thumbs.press(0)
        thumbs.press(2)
        #expect(thumbs.answer?.switches == Switches(layers: 0x21, toggled: [0b1001, 0, 0, 0]))
        thumbs.press(3)
        thumbs.press(2)
        #expect(thumbs.keys() == "+KEY_A -KEY_A +KEY_B -KEY_B")
        #expect(thumbs.answer?.switches == Switches(layers: 2))
    }

    @Test(arguments: [0, 2] as [UInt8]) func motionWorksOnlyWhileGyroIsHeldOrTouched(control: UInt8) throws {
        var thumbs = try Thumbs(
            #""action": "BTN_RIGHT+gyro""#, #""action": "touchpad", "touch": "gyro""#, mode: .aim)
        func turn(to yaw: Double) -> Int32 {
            thumbs.frame.attitude = Attitude(roll: 0, pitch: 0, yaw: yaw).quaternion
            thumbs.wait(0.02)
            return thumbs.travel().x
        }
        #expect(turn(to: -0.5) == 0)
        thumbs.set(control, down: true)
        #expect(turn(to: -0.51) == 20)
        thumbs.set(control, down: false)
        #expect(turn(to: -1) == 0)
        thumbs.table.sessions.layouts.standard = Layout(.classic, revision: 2)
        #expect(turn(to: -1.01) == 20)
    }

    @Test func aShakeTapsItsControlOnce() throws {
        var thumbs = try Thumbs(#""action": "KEY_V", "shake": true"#)
        for force in [0, 0, 4, -4, 4, -4, 4, -4, 0] as [Float] {
            thumbs.frame.acceleration = [force, 0, 1]
            thumbs.wait(0.06)
        }
        #expect(thumbs.keys() == "+KEY_V -KEY_V")
    }

    @Test func aGamepadButtonInALayerBringsAGamepad() throws {
        #expect(try Thumbs(#""action": "none", "layers": {"a": "BTN_A"}"#).answer?.gamepad == 1)
    }
}

/// A door must not move twice, nor for a press that was meant otherwise.
@Suite struct BoundCommandTests {
    private let three = #"""
        "action": "command:tap", "longPress": {"action": "KEY_A+command:long", "label": "Far", "arguments": {"a": 1}},
        "doubleTap": "command:double"
        """#

    @Test func eachPressRunsOneCommandWithItsOwnArguments() throws {
        var thumbs = try Thumbs(three)
        thumbs.press(0, then: 0.5)
        thumbs.press(0)
        thumbs.press(0, for: 1, then: 0.5)
        let start = thumbs.table.now
        thumbs.press(0, for: 5, then: 0.5)
        #expect(thumbs.commands == ["tap", "double", "long"])
        let presses = thumbs.table.sessions.output.commandPresses
        #expect(presses.map(\.arguments) == [nil, nil, .object(["a": .number(1)])])
        #expect(presses.last?.label == "Far" && (start...start + 0.42).contains(presses[2].time))
    }

    @Test func aFingerThatOutlastsItsSessionRunsNothingMore() throws {
        var thumbs = try Thumbs(three)
        thumbs.set(0, down: true)
        thumbs.wait(0.5)
        thumbs.join()
        thumbs.wait(0.5)
        thumbs.join()
        thumbs.press(0, then: 0.5)
        #expect(thumbs.commands == ["long"])
    }

    @Test(arguments: 0..<4) func aStallThatHidesWhatWasMeantRunsNothing(edgesBefore: Int) throws {
        var thumbs = try Thumbs(three)
        for edge in 0..<4 {
            thumbs.isCut = edge >= edgesBefore
            thumbs.set(0, down: edge % 2 == 0)
            thumbs.wait(0.02)
        }
        thumbs.wait(0.8)
        thumbs.isCut = false
        thumbs.wait(1)
        // The second finger's landing completes a double tap.
        #expect(thumbs.commands == (edgesBefore == 3 ? ["double"] : []))
    }

    @Test func anUndatedFrameAfterAGapProvesNoLongPress() throws {
        var table = Table(profile: try profile(fields: [#""action": "none""#, three]))
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [1], held: [1]))
        table.wait(1)
        table.send(frame: phone.next(held: [1]))
        #expect(table.sessions.output.commandPresses.isEmpty)
    }

    @Test func aLayerThatChangesUnderAHeldFingerRunsNothing() throws {
        var thumbs = try Thumbs(
            #""action": "layer:a""#, #""action": "command:one", "layers": {"a": "command:two"}"#)
        thumbs.set(1, down: true)
        thumbs.press(0)
        thumbs.set(0, down: true)
        thumbs.set(1, down: false)
        thumbs.press(1)
        #expect(thumbs.commands == ["one", "two"])
    }
}
