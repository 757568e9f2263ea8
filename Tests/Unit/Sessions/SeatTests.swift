import Basics
import Profiles
import Sessions
import Testing
import Wire

@Suite struct SeatTests {
    var table = Table(mode: .off, profile: .builtInGamepad)

    init() {
        for id in 3...18 { table.sessions.admit(DeviceSettings(id: id, name: "Phone \(id)")) }
    }

    /// As in `1:2 2:(1)`, where device 1 is away from seat 2.
    private var seating: String {
        table.sessions.places(at: table.now).map {
            "\($0.number):" + ($0.keptUntil == nil ? "\($0.device ?? 0)" : "(\($0.device ?? 0))")
        }.joined(separator: " ")
    }

    private mutating func join(_ devices: Int...) {
        for device in devices { _ = Phone(joining: &table, device: device) }
    }

    private mutating func leave(_ device: Int) { table.sessions.end(.goodbye) { $0.sender.device == device } }

    @Test mutating func aNewcomerLeavesAKeptSeatAloneUntilItLapses() {
        join(1, 2)
        table.wait(Seat.keptFor - 1)
        join(3, 2)
        #expect(seating == "1:(1) 2:2 3:3")
        table.wait(1)
        join(4)
        #expect(seating == "1:4 2:2 3:3")
    }

    @Test mutating func aFullHostGivesAwayTheSeatThatWasKeptForLongest() {
        join(1)
        table.wait(0.5)
        for device in 2...16 { join(device) }
        table.wait(10)
        join(1)
        leave(1)
        join(17)
        #expect(table.sessions.number(of: 17, at: table.now) == 2)
    }

    @Test mutating func whoeverComesFirstAfterALongPauseIsPlayerOne() {
        join(1, 2, 3)
        table.wait(Seat.keptFor)
        join(3)
        #expect(seating == "1:3")
    }

    @Test mutating func noSeatIsKeptForARevokedDeviceOrAClassicClient() {
        table.send(.ping)
        join(1, 2)
        table.send(.disconnect)
        table.sessions.dismiss(device: 1)
        #expect(seating == "3:2")
    }

    @Test mutating func anExchangeLeavesBothPadsAtRestAndTheSessionsAlive() throws {
        let controls = Profile.builtInGamepad.controls
        let (button, stick) = try (
            UInt8(#require(controls.firstIndex { $0.id == "B" })),
            UInt8(#require(controls.firstIndex { $0.id == "left" }))
        )
        var phones = [Phone(joining: &table, device: 1), Phone(joining: &table, device: 2)]
        for index in phones.indices {
            let frame = phones[index].next(held: [button], axes: [Frame.Axis(control: stick, x: 9000, y: 0)])
            table.send(frame: frame, device: index + 1)
        }
        _ = table.reports()
        try table.sessions.movePlayer(2, to: 1, at: table.now)
        #expect(seating == "1:2 2:1")
        #expect(table.keys() == "-BTN_EAST -BTN_EAST")
        #expect(table.sessions.output.seats.allSatisfy { $0.gamepad.axes == .zero })

        #expect(table.send(frame: phones[1].next(held: [button]), device: 2).acknowledgement?.player == 1)
        table.send(frame: phones[1].next(), device: 2)
        table.wait(0.25)
        let key = try #require(KeyCode(name: "BTN_B"))
        #expect(table.reports() == [true, false].map { .key(key, isDown: $0, on: .gamepad(1)) })
    }

    @Test mutating func aPlayerWhoIsAwayIsMovedToo() throws {
        join(1, 2)
        leave(1)
        try table.sessions.movePlayer(1, to: 4, at: table.now)
        join(3, 1)
        #expect(seating == "1:3 2:2 4:1")
        for (player, number) in [(3, 1), (1, 0), (1, 17), (Int.min, 1)] {
            #expect(throws: Failure.self) { try table.sessions.movePlayer(player, to: number, at: table.now) }
        }
    }

    @Test mutating func onlyALonePlayerMayTakeAKeptSeat() {
        join(1, 2, 3)
        #expect(!table.sessions.mayMove(2, to: 1, at: table.now))
        leave(1)
        #expect(!table.sessions.mayMove(2, to: 1, at: table.now))
        #expect(table.sessions.mayMove(2, to: 4, at: table.now))
        leave(3)
        #expect(table.sessions.mayMove(2, to: 1, at: table.now))
    }

    @Test mutating func aKeptSeatsPadAppearsBeforeThoseBehindIt() {
        for number in [1, 3] { table.sessions.keep(seat: number, for: number, until: table.now + 60) }
        #expect(table.sessions.gamepads(at: table.now).isEmpty)
        join(2)
        #expect(table.sessions.gamepads(at: table.now) == [1: .xbox, 2: .xbox])
    }
}

extension Profile {
    static var builtInGamepad: Profile { builtIn.first { $0.name == "gamepad" }! }
}
