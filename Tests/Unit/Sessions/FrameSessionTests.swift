import Motion
import Sessions
import Testing
import Wire

/// Builds frames by hand. Controls 8, 9 and 10 of the classic profile are KEY_A, KEY_B and KEY_C.
struct Phone {
    var frame = Frame()

    init(joining table: inout Table, revision: UInt32 = 1, device: Int = 1) {
        frame.revision = revision
        frame.attitude = [1, 0, 0, 0]
        frame.session = table.send(frame: next(), device: device).acknowledgement?.session ?? 0
    }

    /// A positive edge is a press, and a negative one a release.
    mutating func next(edges: [Int] = [], held: [UInt8] = [], axes: [Frame.Axis] = [], yaw: Double? = nil)
        -> [UInt8]
    {
        frame.sequence &+= 1
        frame.sensorTime += 20_000
        if let yaw { frame.attitude = Attitude(roll: 0, pitch: 0, yaw: yaw).quaternion }
        return frame.bytes(
            axes: axes, held: held, edges: edges.map { Frame.Edge(control: UInt8(abs($0)), isDown: $0 > 0) })
    }
}

@Suite struct FrameSessionTests {
    var table = Table()

    @Test mutating func repeatedEdgesCountOnceAndKeepTheirOrder() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [9, 8], held: [9, 8]))
        let outcome = table.send(frame: phone.next(edges: [9, 8, -8, 8, -8], held: [9]))
        table.wait(0.25)
        #expect(table.keys() == "+KEY_B +KEY_A -KEY_A +KEY_A -KEY_A")
        #expect(outcome.acknowledgement?.edgesTaken == 5)
    }

    @Test mutating func anOldFrameChangesNothingButIsAnswered() {
        var phone = Phone(joining: &table)
        let overtaken = phone.next(edges: [8], held: [8], yaw: -0.01)
        table.send(frame: phone.next(edges: [8, -8], yaw: -0.02))
        table.wait(0.25)
        #expect(table.reports().first == .movement(.by(dx: 40, dy: 0)))
        let outcome = table.send(frame: overtaken)
        #expect(outcome.drop == .outdated)
        #expect(outcome.acknowledgement?.edgesTaken == 2)
        #expect(table.reports().isEmpty)
    }

    @Test mutating func theHeldListHasTheLastWord() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(held: [10, 8, 200]))
        table.send(frame: phone.next(held: [8]))
        table.wait(0.25)
        #expect(table.keys() == "+KEY_C +KEY_A -KEY_C")
    }

    @Test mutating func framesOfAnEndedSessionPressNothing() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(edges: [8], held: [8]))
        table.wait(1.5)
        #expect(
            table.send(frame: phone.next(edges: [8, 9], held: [8, 9])).acknowledgement?.status == .ended)
        phone.frame.session = 0
        #expect(table.send(frame: phone.next(edges: [10], held: [10])).acknowledgement?.status == .live)
        #expect(table.keys() == "+KEY_A -KEY_A")
    }

    @Test mutating func packetsThatWaitedForASuspendedHostPressNothing() {
        var phone = Phone(joining: &table)
        table.send(.ping)
        table.now += 10
        #expect(table.send(.down("A")) == .noSession)
        #expect(table.send(frame: phone.next(edges: [8], held: [8])).drop == .noSession)
        #expect(table.keys() == "")
    }

    @Test mutating func askingAgainKeepsAnUnusedSessionAndReplacesAUsedOne() {
        var phone = Phone(joining: &table)
        let token = exchange(&phone.frame.session, with: 0)
        phone.frame.session = table.send(frame: phone.next()).acknowledgement!.session
        #expect(phone.frame.session == token)
        table.send(frame: phone.next(held: [8]))
        phone.frame.session = 0
        #expect(table.send(frame: phone.next()).acknowledgement!.session != token)
        #expect(table.keys() == "+KEY_A -KEY_A")
    }

    @Test mutating func anOutdatedLayoutPressesNothingButClassicNumbersAlwaysDo() {
        var phone = Phone(joining: &table, revision: 7)
        let ack = table.send(frame: phone.next(edges: [8], held: [8])).acknowledgement
        #expect(ack?.revision == 1 && ack?.edgesTaken == 1)
        #expect(table.keys() == "")
        phone.frame.revision = 0
        table.send(frame: phone.next(held: [8]))
        #expect(table.keys() == "+KEY_A")
    }

    @Test(arguments: ["goodbye", "link", "revoked"]) mutating func everyEndingReleases(ending: String) {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(held: [8]))
        phone.frame.isGoodbye = true
        switch ending {
        case "goodbye": table.send(frame: phone.next(held: [8]))
        case "link": table.sessions.end(.connectionClosed) { $0.sender.connection == 1 }
        default: table.sessions.dismiss(device: 1)
        }
        #expect(table.keys() == "+KEY_A -KEY_A")
        #expect(table.sessions.all.isEmpty)
    }

    @Test mutating func aSessionStaysWithItsChannelWhileBothPathsCarryFrames() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(), over: .webrtc)
        var paths: [Transport] = []
        for _ in 0..<4 {
            table.wait(0.4)
            table.send(frame: phone.next())
            paths += table.sessions.all.map(\.sender.transport)
        }
        #expect(paths == [.webrtc, .webrtc, .webrtc, .websocket])
    }

    @Test mutating func aFrameThatTakesBothPathsCountsOnce() {
        var phone = Phone(joining: &table)
        let tap = phone.next(edges: [8, -8])
        phone.frame.isGoodbye = true
        for frame in [tap, phone.next()] {
            #expect(table.send(frame: frame, over: .webrtc).drop == nil)
            #expect(table.send(frame: frame).drop == .outdated)
        }
        #expect(table.keys() == "+KEY_A -KEY_A")
    }

    @Test mutating func aDeviceReachesOnlyItsOwnSessions() {
        var phone = Phone(joining: &table)
        #expect(table.send(frame: phone.next(held: [8]), device: 2).drop == .noSession)
        #expect(table.send(frame: phone.next(held: [8]), device: 3).drop == .notAllowed)
        #expect(table.keys() == "")
    }

    @Test mutating func aDevicesSensitivityBeatsTheHosts() {
        var phone = Phone(joining: &table)
        table.sessions.admit(DeviceSettings(id: 1, name: "Phone", sensitivity: 0))
        table.sessions.settings.sensitivity = 1
        table.send(frame: phone.next(yaw: -0.1))
        #expect(table.reports() == [.movement(.by(dx: 50, dy: 0))])
    }

    @Test mutating func rotatingThePictureOrRecentringThrowsNothing() {
        var phone = Phone(joining: &table)
        phone.frame.pictureRotation = 1
        table.send(frame: phone.next(yaw: 1.5))
        phone.frame.recentreCount = 1
        table.send(frame: phone.next(yaw: 0.5))
        table.send(frame: phone.next(yaw: 0.49))
        #expect(table.reports() == [.movement(.by(dx: 20, dy: 0))])
    }

    @Test mutating func aPhoneAtRestLeavesThePointerToOthers() {
        table = Table(mode: .pointer)
        var phone = Phone(joining: &table)
        for _ in 0..<3 { table.send(frame: phone.next()) }
        #expect(table.reports() == [.movement(.to(x: 32768, y: 32768))])
    }
}
