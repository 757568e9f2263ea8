import Motion
import Profiles
import Seeded
import Sessions
import Testing
import Wire

/// The controls get the ids A, B and so on.
func profile(_ actions: String...) -> Profile {
    Profile(
        "test",
        controls: zip(ClassicButton.allCases, actions).map {
            Profile.Control(String($0.letter), "", try! Action.read($1), Profile.Area(0, 0, 1, 1))
        })
}

private func axis(_ control: UInt8, _ x: Int16, _ y: Int16) -> [Frame.Axis] {
    [Frame.Axis(control: control, x: x, y: y)]
}

@Suite struct ActionTests {
    @Test func aChordGoesDownInOrderAndUpInReverse() {
        var table = Table(profile: profile("key_leftctrl + KEY_C", "KEY_LEFTCTRL"))
        table.send(.ping, .down("A"), .up("A"), .down("B"), .down("A"), .up("A"), .down("P"))
        #expect(table.keys() == "+KEY_LEFTCTRL +KEY_C -KEY_C -KEY_LEFTCTRL +KEY_LEFTCTRL +KEY_C -KEY_C")
    }

    @Test(arguments: [MotionMode.aim, .gyro]) func theClutchPausesMotion(mode: MotionMode) {
        var table = Table(mode: mode, profile: profile("clutch"))
        table.send(.ping, .yaw(0), .down("A"), .yaw(0.5), .yaw(1), .up("A"))
        #expect(table.reports().isEmpty)
        table.wait(0.02)
        table.send(.yaw(0.99))
        #expect(table.reports() == [.movement(.by(dx: mode == .aim ? 20 : 23, dy: 0))])
    }

    @Test func scrollAndRecentreActOncePerPress() {
        var table = Table(mode: .pointer, profile: profile("scroll:down", "recentre"))
        table.send(.ping, .yaw(0), .down("A"), .down("A"), .up("A"), .down("B"), .yaw(1))
        #expect(table.reports() == [.scroll(dx: 0, dy: -1), .movement(.to(x: 32768, y: 32768))])
    }

    @Test func aCommandRunsForAFreshEdgeAndNeverFromTheHeldList() {
        var table = Table(profile: profile("none", "command:relay.pulse"))
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(held: [1]))
        #expect(table.sessions.output.commandPresses.isEmpty)
        for _ in 0..<3 { table.send(frame: phone.next(edges: [-1, 1], held: [1])) }
        #expect(table.sessions.output.commandPresses.map(\.command) == ["relay.pulse"])
    }

    @Test func aKeyStickHasHysteresisAndNeverHoldsOpposites() {
        var table = Table(profile: profile("stick:KEY_W,KEY_A,KEY_S,KEY_D"))
        var phone = Phone(joining: &table)
        for (x, y) in [(13000, 0), (20000, -20000), (13000, -20000), (.min, -20000)] as [(Int16, Int16)] {
            table.send(frame: phone.next(axes: axis(0, x, y)))
        }
        table.send(frame: phone.next())
        table.wait(0.25)
        #expect(table.keys() == "+KEY_W +KEY_D -KEY_D +KEY_A -KEY_W -KEY_A")
    }

    @Test func aTouchpadMovesByItsSumAcrossTheWrap() {
        var table = Table(profile: profile("touchpad"))
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(axes: axis(0, 32760, 5)))
        table.send(frame: phone.next(axes: axis(0, -32766, 0)))
        #expect(table.reports() == [.movement(.by(dx: 10, dy: -5))])
    }

    @Test func switchingReleasesAndAHeldFingerPressesNothingNew() {
        var table = Table(profile: profile("KEY_A", "KEY_B"))
        var phone = Phone(joining: &table, revision: 0)
        table.send(frame: phone.next(held: [1]))
        table.send(.ping, .down("A"))
        table.sessions.layouts.standard = Layout(profile("KEY_X", "KEY_Y"), revision: 2)
        table.send(frame: phone.next(held: [1]))
        table.send(.up("A"))
        #expect(table.keys() == "+KEY_B +KEY_A -KEY_B -KEY_A")
        table.send(frame: phone.next(edges: [-1, 1], held: [1]))
        #expect(table.keys() == "+KEY_Y")
    }

    @Test func aDeviceBeatsItsProfileWhichBeatsTheHost() {
        var table = Table()
        var own = profile()
        (own.mode, own.sensitivity) = (.gyro, 0.1)
        table.sessions.layouts.chosen = [1: Layout(own, revision: 2), 2: Layout(own, revision: 2)]
        table.sessions.admit(DeviceSettings(id: 2, name: "", mode: .pointer, sensitivity: 0.9))
        let settings = [nil, 1, 2].map(table.sessions.settings(for:))
        #expect(settings.map(\.sensitivity) == [0.5, 0.1, 0.9])
        #expect(settings.map(\.mode) == [.aim, .gyro, .pointer])
    }

    @Test(arguments: 0..<20) func nothingStaysDownOrPushedWhateverTheProfiles(seed: Int) {
        var random = Seeded(seed)
        var table = Table()
        let layouts = Profile.builtIn.map(\.layout)
        var phones = (1...2).map { Phone(joining: &table, device: $0) }
        for _ in 0..<300 {
            let index = random.below(2)
            if random.chance(0.05) {
                table.sessions.layouts.chosen[index + 1] = layouts[random.below(layouts.count)]
            }
            phones[index].frame.revision =
                random.chance(0.3) ? 0 : table.sessions.layout(for: index + 1).revision
            phones[index].frame.attitude = Attitude(roll: random.number(-3...3), pitch: 0, yaw: 0).quaternion
            let frame = phones[index].next(
                edges: [random.below(40) - 20], held: random.bytes(3).map { $0 % 20 },
                axes: axis(
                    UInt8(random.below(20)), .random(in: .min ... .max, using: &random),
                    .random(in: .min ... .max, using: &random)))
            table.send(frame: frame, device: index + 1)
            phones[index].frame.firstEdge += 1
        }
        table.wait(2)
        var down = Set<[AnyHashable]>()
        var pads: [UInt8: Gamepad.Axes] = [:]
        let reports = table.reports()
        for report in reports {
            if case .axes(let number, _, let axes) = report { pads[number] = axes }
            guard case .key(let key, let isDown, let device) = report else { continue }
            #expect(isDown ? down.insert([key, device]).inserted : down.remove([key, device]) != nil)
        }
        #expect(reports.count > 100 && down.isEmpty && pads.values.allSatisfy { $0 == .zero })
    }
}

@Suite struct GamepadTests {
    var table = Table(profile: profile("BTN_A", "trigger:right", "BTN_DPAD_UP", "stick:left"))

    private var numbers: [UInt8?] { table.sessions.all.map(\.gamepad) }

    @Test mutating func playersDoNotMix() {
        table.send(.ping, .down("A"))
        table.send(.ping, .down("A"), .up("A"), from: Table.peer(2))
        let a = KeyCode(name: "BTN_A")!
        #expect(
            table.reports() == [
                .key(a, isDown: true, on: .gamepad(1)), .key(a, isDown: true, on: .gamepad(2)),
                .key(a, isDown: false, on: .gamepad(2)),
            ])
    }

    @Test mutating func aNewcomerGetsTheLowestFreeNumberAndAReturningPlayerTheSame() {
        let peers = (1...4).map { Table.peer(1, "10.0.0.\($0)") }
        for peer in peers.prefix(3) { table.send(.ping, from: peer) }
        for peer in peers.prefix(3) { table.send(.disconnect, from: peer) }
        table.send(.ping, from: Table.peer(9, "10.0.0.3"))
        table.send(.ping, from: peers[3])
        table.send(.ping, from: peers[0])
        #expect(numbers == [3, 1, 2])
    }

    @Test mutating func aReloadedPageGetsItsPadBack() {
        var page = Phone(joining: &table)
        table.wait(0.6)
        (page.frame.client, page.frame.session) = (5, 0)
        #expect(table.send(frame: page.next()).acknowledgement?.gamepad == 1)
    }

    @Test mutating func sticksTriggersAndTheHatAreAxesThatReturnToNeutral() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(held: [2], axes: axis(3, .min, 500) + axis(1, 0, 16384)))
        #expect(table.sessions.output.seats[0].gamepad.axes == [-32767, 500, 0, 0, 0, 128, 0, -1])
        table.send(frame: phone.next(held: [1]))
        table.wait(0.25)
        #expect(table.sessions.output.seats[0].gamepad.axes == [0, 0, 0, 0, 0, 255, 0, 0])
        table.wait(2)
        #expect(table.reports().last == .axes(of: 1, from: [0, 0, 0, 0, 0, 255, 0, 0], to: .zero))
    }
}
