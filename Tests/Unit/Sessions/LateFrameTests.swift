import Basics
import Profiles
import Sessions
import Testing
import Wire

extension Phone {
    /// A frame as it is made at that time of the host's, with a date or as the page of release 0.1.0 makes it.
    fileprivate mutating func next(
        madeAt time: Seconds, isDated: Bool = true, edges: [Int] = [], held: [UInt8] = []
    ) -> [UInt8] {
        frame.date = isDated ? HostTime(seconds: time) : nil
        (frame.sensorTime, frame.roundTrip) = (UInt64(time * 1e6), 50)
        return next(edges: edges, held: held)
    }
}

@Suite struct LateFrameTests {
    var table = Table()

    /// Frames are made 16 ms apart, and arrive 65 ms apart. The tap is made after 1.2 s.
    @Test(arguments: [true, false]) mutating func aQueueKeepsNoKeyDownAndDeliversNoTap(isDated: Bool) throws {
        var phone = Phone(joining: &table)
        var lagAtRelease: Seconds?
        for count in 0..<94 {
            let made = 100 + Double(count) * 0.016
            table.send(
                frame: phone.next(
                    madeAt: made, isDated: isDated, edges: count < 75 ? [] : [9, -9], held: [8]))
            table.wait(0.065)
            if table.sessions.all.isEmpty { lagAtRelease = lagAtRelease ?? table.now - made }
        }
        #expect(table.keys() == "+KEY_A -KEY_A")
        #expect((1.5...1.65).contains(try #require(lagAtRelease)))
    }

    /// The second start lies just before the clock wraps around.
    @Test(arguments: [100, 4_294_966.5]) mutating func aLateFrameLeavesItsEdgesToAFreshOne(start: Seconds) {
        table.now = start
        var phone = Phone(joining: &table)
        table.wait(1)
        let outcome = table.send(frame: phone.next(madeAt: start - 0.6, edges: [8], held: [8]))
        #expect(outcome.drop == .late && outcome.acknowledgement?.edgesTaken == 0 && table.keys() == "")
        table.send(frame: phone.next(madeAt: start, edges: [8], held: [8]))
        #expect(table.keys() == "+KEY_A")
    }

    @Test mutating func aRequestThatWaitedForAFrozenHostOpensNothing() {
        var phone = Phone(joining: &table)
        phone.frame.session = 0
        table.now += 25
        let outcome = table.send(frame: phone.next(madeAt: 102))
        #expect(outcome.drop == .late && outcome.acknowledgement?.status == .ended)
        #expect(table.sessions.all.isEmpty)
    }

    @Test mutating func aDateInTheFutureBuysNoTime() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(madeAt: 500, held: [8]))
        table.wait(1.5)
        #expect(table.keys() == "+KEY_A -KEY_A")
    }

    @Test mutating func aRepeatedPressOfACommandKeepsItsTime() {
        table = Table(profile: Profile.builtIn.first { $0.name == "garage" }!)
        var phone = Phone(joining: &table)
        table.wait(0.5)
        table.send(frame: phone.next(madeAt: 100.25))
        // The frames that first told of the press are lost.
        table.wait(1)
        phone.frame.date = HostTime(seconds: table.now)
        phone.frame.sequence += 50
        table.send(frame: phone.frame.bytes(held: [0], edges: [Frame.Edge(control: 0, isDown: true)]))
        #expect(table.sessions.output.commandPresses.map(\.time) == [100.25])
    }

    @Test mutating func anUndatedFrameIsAsOldAsItsRoundTrip() {
        var phone = Phone(joining: &table, revision: 0)
        phone.frame.roundTrip = 40_000
        #expect(table.send(frame: phone.next(held: [8])).drop == .late)
        phone.frame.session = 0
        table.wait(2)
        #expect(table.send(frame: phone.next()).acknowledgement?.status == .live)
    }

    /// A page's clock may drift and its sensors may stop. Other clients' sensor times mean nothing.
    @Test(arguments: [(1, 0.999), (1, 1.001), (1, 0), (0, 0.1)] as [(UInt32, Double)])
    mutating func anUndatedClientOnAGoodLinkStays(revision: UInt32, pace: Double) {
        var phone = Phone(joining: &table, revision: revision)
        for count in 0..<2000 {
            table.send(frame: phone.next(madeAt: Double(count) * pace, isDated: false, held: [8]))
            table.wait(1)
        }
        #expect(table.keys() == "+KEY_A")
    }
}
