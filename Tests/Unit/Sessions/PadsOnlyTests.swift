import Motion
import Profiles
import Seeded
import Sessions
import Testing
import Wire

@Suite struct PadsOnlyTests {
    /// Without `forPads` the guest really plays the profile, as with one that mixes a pad with keys.
    @Test(arguments: Profile.builtIn.map(\.name))
    func nothingThatAGuestDoesReachesTheKeyboardOrTheMouse(name: String) throws {
        let profile = try #require(Profile.builtIn.first { $0.name == name })
        var (table, random) = (Table(profile: profile), Seeded(7))
        table.sessions.admit(DeviceSettings(id: 1, name: "Guest", mode: .aim, isPadsOnly: true))
        var phone = Phone(joining: &table)
        let controls = profile.controls.indices.map(UInt8.init)
        for step in 0..<200 {
            let axes = controls.filter { profile.controls[Int($0)].action.kind != .button }.map {
                Frame.Axis(control: $0, x: Int16(random.below(60000) - 30000), y: Int16(random.below(30000)))
            }
            let held = controls.filter { _ in random.chance(0.3) }
            let edges = [1 + random.below(controls.count)]
            #expect(
                table.send(frame: phone.next(edges: edges, held: held, axes: axes, yaw: Double(step) / 50))
                    .drop == nil)
            phone.frame.firstEdge += 1
            table.wait(0.05)
        }
        table.wait(2)
        let reports = table.reports()
        let onPad = reports.count {
            switch $0 {
            case .axes, .key(_, _, .gamepad): true
            default: false
            }
        }
        #expect(onPad == reports.count && (onPad > 0) == table.sessions.layout(for: 1).needsGamepad)
    }

    @Test func aGuestCannotHoldAnothersKeyDown() {
        var table = Table(mode: .off)
        table.sessions.admit(DeviceSettings(id: 2, name: "Guest", isPadsOnly: true))
        var (owner, guest) = (Phone(joining: &table), Phone(joining: &table, device: 2))
        table.send(frame: owner.next(held: [8]))
        table.send(frame: guest.next(held: [8]), device: 2)
        table.send(frame: owner.next())
        table.wait(0.25)
        #expect(table.keys() == "+KEY_A -KEY_A")
    }

    @Test func keysRiseWhenTheKeyboardIsTakenAway() {
        var table = Table(mode: .off)
        table.sessions.layouts.forPads = Layout(.builtInGamepad, revision: 2)
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(held: [8]))
        table.sessions.admit(DeviceSettings(id: 1, name: "Guest", isPadsOnly: true))
        #expect(table.keys() == "+KEY_A -KEY_A")
        #expect([1, 2].map { table.sessions.layout(for: $0).profile.name } == ["gamepad", "classic"])
    }
}
