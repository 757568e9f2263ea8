import Basics
import Motion
import Seeded
import Sessions
import Testing
import Wire

extension Table {
    /// Lets time pass, and returns the reports since the last look with the milliseconds until each.
    fileprivate mutating func timeline(for time: Seconds = 0.5) -> [(time: Int, report: Report)] {
        (0...Int(time * 1000)).flatMap { step in
            wait(step == 0 ? 0 : 0.001_000_001)
            return reports().map { (step, $0) }
        }
    }

    /// As in `0+KEY_A 30-KEY_A`.
    fileprivate mutating func timedKeys() -> String {
        timeline().map { time, report in
            switch report {
            case .key(let key, let isDown, _): "\(time)\(isDown ? "+" : "-")\(key)"
            case .axes(_, _, let axes): "\(time):\(axes[5]),\(axes[7])"
            case .scroll, .fineScroll: "\(time):scroll"
            case .movement: "\(time):move"
            }
        }.joined(separator: " ")
    }
}

@Suite struct PacingTests {
    var table = Table(
        profile: profile(
            "none", "KEY_A", "KEY_LEFTCTRL+KEY_C", "KEY_LEFTCTRL", "touchpad", "trigger:right", "dpad",
            "stick:KEY_W,KEY_A,KEY_S,KEY_D", "BTN_B", "scroll:up", "command:relay.pulse"))

    @Test(arguments: [
        ([1, -1, 1, -1], "0+KEY_A 30-KEY_A 60+KEY_A 90-KEY_A"),
        ([1, -1, 2, -2], "0+KEY_A 30-KEY_A 30+KEY_LEFTCTRL 30+KEY_C 60-KEY_C 60-KEY_LEFTCTRL"),
        ([3, 2, -2, -3], "0+KEY_LEFTCTRL 0+KEY_C 30-KEY_C 30-KEY_LEFTCTRL"),
        ([1, -1, 3, 9, -9, -3], "0+KEY_A 30-KEY_A 30+KEY_LEFTCTRL 30:scroll 60-KEY_LEFTCTRL"),
        ([4, -4], "0+BTN_LEFT 30-BTN_LEFT"), ([5, -5], "0:255,0 30:0,0"),
        ([8, -8], "0+BTN_EAST 30-BTN_EAST"),
    ])
    mutating func edgesThatArriveTogetherAreSpacedInOrder(edges: [Int], expected: String) {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: edges))
        #expect(table.timedKeys() == expected)
        #expect(table.sessions.output.deadline == .infinity)
    }

    @Test(
        arguments: [
            (5, [8000, 32767, 8000], "0:62,0 0:255,0 30:62,0 30:0,0"), (6, [32767], "0:0,1 30:0,0"),
            (7, [32767, 0, 32767], "0+KEY_S 30-KEY_S 60+KEY_S 90-KEY_S"),
        ] as [(UInt8, [Int16], String)])
    mutating func tapsOfAnalogueControlsLastToo(control: UInt8, path: [Int16], expected: String) {
        var phone = Phone(joining: &table)
        for y in path + [0] {
            table.send(frame: phone.next(axes: [Frame.Axis(control: control, x: 0, y: y)]))
        }
        #expect(table.timedKeys() == expected)
    }

    @Test mutating func aTapThatIsLongEnoughNeverWaits() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(held: [1]))
        table.wait(0.031)
        table.send(frame: phone.next())
        #expect(table.keys() == "+KEY_A -KEY_A" && table.sessions.output.deadline == .infinity)
    }

    @Test mutating func motionNeverWaitsAndAClickFollowsIt() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [1, -1]))
        table.send(frame: phone.next(edges: [1, -1, 4, -4], yaw: 0.1))
        #expect(table.timedKeys() == "0+KEY_A 0:move 30-KEY_A 30+BTN_LEFT 60-BTN_LEFT")
    }

    @Test mutating func noEdgeWaitsLongerThan250Milliseconds() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: (0..<12).map { $0.isMultiple(of: 2) ? 1 : -1 }))
        #expect(table.timeline().map(\.time) == [0, 30, 60, 90, 120, 150, 180, 210, 240, 250, 250, 250])
    }

    @Test mutating func moreEdgesThanCanWaitKeepTheirOrder() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: (0..<250).map { $0.isMultiple(of: 2) ? 2 : -2 }))
        table.wait(0.25)
        let chord = "+KEY_LEFTCTRL +KEY_C -KEY_C -KEY_LEFTCTRL"
        #expect(table.keys() == [String](repeating: chord, count: 125).joined(separator: " "))
    }

    @Test(arguments: ["goodbye", "closed", "revoked", "layout"]) mutating func anEndingWritesTheRestAtOnce(
        how: String
    ) {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [1, -1, 1, 5], held: [1, 5]))
        phone.frame.isGoodbye = true
        switch how {
        case "goodbye": table.send(frame: phone.next(held: [1, 5]))
        case "closed": table.sessions.end(.connectionClosed) { _ in true }
        case "revoked": table.sessions.dismiss(device: 1)
        default: table.sessions.layouts.standard = Layout(profile("KEY_X"), revision: 2)
        }
        #expect(table.timedKeys() == "0+KEY_A 0-KEY_A 0+KEY_A 0:255,0 0-KEY_A 0:0,0")
    }

    @Test mutating func aCommandRunsAtOnceAndOnlyOnceBehindABacklog() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [1, -1, 1, -1, 10, -10]))
        #expect(table.sessions.output.commandPresses.count == 1)
        table.wait(2)
        #expect(table.sessions.output.commandPresses.count == 1)
    }

    @Test mutating func aBacklogDelaysNeitherAnotherPhoneNorAClassicClient() {
        var (first, second) = (Phone(joining: &table), Phone(joining: &table, device: 2))
        table.send(frame: first.next(edges: [1, -1]))
        table.send(frame: second.next(held: [3]), device: 2)
        table.send(.ping, .down("E"), .up("E"))
        #expect(table.timedKeys() == "0+KEY_A 0+KEY_LEFTCTRL 0+BTN_LEFT 0-BTN_LEFT 30-KEY_A")
    }

    /// Emulators would otherwise get each button stretched by itself, and so out of order.
    @Test mutating func withEmulatorsAStateLastsAsLongAsTheyNeed() {
        table.sessions.givesEveryoneAGamepad = true
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [8, -8, 5, -5]))
        #expect(table.timedKeys() == "0+BTN_EAST 40-BTN_EAST 40:255,0 80:0,0")
    }

    @Test(arguments: [1, 3]) mutating func aPollerAt60HertzSees30Of30Taps(together: Int) {
        var (phone, random) = (Phone(joining: &table), Seeded(together))
        var (isDown, seen) = (false, 0)
        for _ in 0..<30 / together {
            table.send(frame: phone.next(edges: (0..<together).flatMap { _ in [1, -1] }))
            phone.frame.firstEdge += UInt32(2 * together)
            for poll in 0..<20 {
                table.wait(poll == 0 ? random.number(0...1 / 60) : 1 / 60)
                guard case .key(_, let state, _) = table.reports().last else { continue }
                if state, !isDown { seen += 1 }
                isDown = state
            }
        }
        #expect(seen == 30)
    }
}
