import Sessions
import Testing

private let walk = #""action": "stick:KEY_W,KEY_A,KEY_S,KEY_D""#

@Suite struct StickBindingTests {
    @Test func aLayerLeavesAHeldStickAloneUnlessItChangesIt() throws {
        var thumbs = try Thumbs(
            walk + #", "layers": {"menu": "stick:KEY_UP,KEY_LEFT,KEY_DOWN,KEY_RIGHT"}"#,
            #""action": "layer:menu""#, #""action": "layer:other", "layers": {"other": "none"}"#)
        thumbs.push(0, 0, -1)
        thumbs.press(2)
        #expect(thumbs.keys() == "+KEY_W")
        thumbs.set(1, down: true)
        #expect(thumbs.keys() == "-KEY_W +KEY_UP")
        thumbs.table.wait(2)
        #expect(thumbs.keys() == "-KEY_UP")
    }

    @Test func aMouseStickMovesEvenlyBetweenFramesAndRestsWithoutATimer() throws {
        var thumbs = try Thumbs(#""action": "stick:mouse", "speed": 1000"#)
        #expect(thumbs.table.sessions.output.deadline == .infinity)
        thumbs.push(0, 1, 0)
        thumbs.wait(1)
        thumbs.push(0, 0.05, 0)
        let steps = thumbs.steps()
        #expect(
            (999...1000).contains(steps.reduce(.zero, &+).x) && steps.allSatisfy { $0.x <= 5 && $0.y == 0 })
        thumbs.wait(0.02)
        #expect(thumbs.table.sessions.output.deadline == .infinity && thumbs.steps().isEmpty)
    }

    @Test func aMouseStickStopsSoonAfterTheFramesDo() throws {
        var thumbs = try Thumbs(#""action": "stick:mouse", "speed": 1000"#)
        thumbs.push(0, 0, -1)
        thumbs.table.wait(1)
        #expect(
            (-250 ... -249).contains(thumbs.travel().y) && thumbs.table.sessions.output.deadline == .infinity)
    }

    @Test(arguments: [(0.1, 0), (0.6, 8192), (1, 32767)] as [(Double, Int)])
    func aDeadZoneAndACurveShapeAGamepadsStick(push: Double, expected: Int) throws {
        var thumbs = try Thumbs(#""action": "stick:left", "deadZone": 0.2, "curve": 2"#)
        thumbs.push(0, push, 0)
        #expect(abs(Int(thumbs.table.sessions.output.seats[0].gamepad.axes[0]) - expected) <= 1)
    }

    @Test func aTriggerHasADeadZoneToo() throws {
        var thumbs = try Thumbs(#""action": "trigger:left", "deadZone": 0.5"#)
        thumbs.push(0, 0, 0.75)
        #expect(thumbs.table.sessions.output.seats[0].gamepad.axes[4] == 127)
    }

    @Test func aFlickFacesWhereTheStickPointsAndThenFollowsIt() throws {
        var thumbs = try Thumbs(#""action": "stick:flick""#)
        thumbs.push(0, 1, 0)
        thumbs.wait(0.12)
        let flick = thumbs.steps()
        #expect(flick.count > 15 && abs(flick.reduce(.zero, &+).x - 1800) <= 1)
        #expect(thumbs.table.sessions.output.deadline == .infinity)
        // Through straight back, where the angle wraps, and near enough to the dead zone to chatter.
        for (x, y) in [(0, 0.7), (0, 0.8), (-1, 0), (0, 0)] as [(Double, Double)] { thumbs.push(0, x, y) }
        thumbs.wait(0.2)
        #expect(abs(thumbs.travel().x - 3600) <= 1)
    }

    @Test func aStickThatIsHeldThroughAReconnectionDoesNotFlickAgain() throws {
        var thumbs = try Thumbs(#""action": "stick:flick""#)
        thumbs.push(0, -1, 0)
        thumbs.wait(0.2)
        thumbs.join()
        thumbs.wait(0.2)
        #expect(abs(thumbs.travel().x + 1800) <= 1)
    }
}
