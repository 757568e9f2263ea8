import Seeded
import Sessions
import Testing
import Wire

@Suite struct ClassicSessionTests {
    var table = Table()

    @Test mutating func onlyAPingFromAnAllowedNetworkOpensASession() {
        #expect(table.send(.ping, from: Table.peer(1, "11.0.0.1")) == .notAllowed)
        #expect(table.send(.down("A")) == .noSession)
        #expect(table.sessions.all.isEmpty)
        #expect(table.send(.ping) == nil)
        #expect(table.sessions.all.count == 1)
    }

    @Test mutating func anotherPortCannotPressOrEndIt() {
        table.send(.ping, .down("I"))
        #expect(table.send(.up("I"), .disconnect, from: Table.peer(2)) == .noSession)
        #expect(table.keys() == "+KEY_A")
    }

    @Test mutating func aSharedKeyRisesWithItsLastHolder() {
        table.send(.ping, .down("I"), .down("I"))
        table.send(.ping, .up("I"), .down("I"), from: Table.peer(2))
        table.send(.up("I"))
        #expect(table.keys() == "+KEY_A")
        table.send(.disconnect, from: Table.peer(2))
        #expect(table.keys() == "-KEY_A")
    }

    @Test mutating func twoSecondsOfSilenceReleaseAndJunkIsSilence() {
        table.send(.ping, .down("A"))
        table.wait(1.75)
        table.send(.pong, .yaw(.nan))
        #expect(table.keys() == "+BTN_LEFT")
        #expect(table.sessions.nextDeadline == 102)
        table.wait(0.25)
        #expect(table.keys() == "-BTN_LEFT")
        #expect(table.sessions.nextDeadline == nil)
    }

    @Test mutating func eachSessionHasItsOwnCentre() {
        table.send(.ping, .yaw(1))
        table.send(.ping, .yaw(-2), from: Table.peer(2))
        table.send(.yaw(0.99))
        #expect(table.reports() == [.movement(.by(dx: 20, dy: 0))])
    }

    @Test mutating func theSeventeenthWaitsForAPlace() {
        for port in 1...16 { #expect(table.send(.ping, from: Table.peer(port)) == nil) }
        #expect(table.send(.ping, from: Table.peer(17)) == .hostFull)
        table.send(.disconnect)
        #expect(table.send(.ping, from: Table.peer(17)) == nil)
    }

    @Test mutating func aClickRisesOnTheDeviceWhereItWentDown() {
        table = Table(mode: .pointer)
        table.send(.ping, .down("A"))
        table.sessions.settings.mode = .aim
        table.send(.up("A"))
        let left = KeyCode(name: "btn_left")!
        #expect(
            table.reports() == [
                .key(left, isDown: true, on: .pointer), .key(left, isDown: false, on: .pointer),
            ])
    }

    @Test mutating func theRateFollowsThePackets() throws {
        for _ in 0..<150 {
            table.send(.ping)
            table.wait(0.02)
        }
        #expect(abs(try #require(table.sessions.all.first).packets.rate(at: table.now) - 50) < 0.01)
    }

    @Test(arguments: 0..<40) mutating func noSequenceLeavesAKeyDown(seed: Int) {
        var random = Seeded(seed)
        for _ in 0..<1500 {
            var bytes = random.bytes(random.chance(0.95) ? 25 : 1 + random.below(40))
            bytes[0] = [0, 0, 2, 2, 2, 2, 2, 2, 3, 4, 9][random.below(11)]
            if bytes.count > 2 { (bytes[1], bytes[2]) = (UInt8(random.below(0x18)), UInt8(random.below(3))) }
            table.send(bytes: bytes, from: Table.peer(random.below(20)))
            table.wait(random.chance(0.02) ? 1.5 : 0.01)
        }
        table.wait(2)
        var down = Set<KeyCode>()
        let reports = table.reports()
        for case .key(let key, let isDown, _) in reports {
            #expect(isDown ? down.insert(key).inserted : down.remove(key) != nil)
        }
        #expect(reports.count > 50)
        #expect(down.isEmpty)
    }
}
