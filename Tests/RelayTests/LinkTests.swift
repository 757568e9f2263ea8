import Basics
import Relay
import Seeded
import Testing

private func bytes(_ hex: String) -> [UInt8] { hex.split(separator: " ").map { UInt8($0, radix: 16)! } }

// A conversation between the vendor's bindings and a first-version relay, dFs.
private let identityRequest = bytes("a0 a6 00 00 08 ff 28 00")
private let identity = bytes("64 46 73 00 00 00 00 00 36 43 74 37 64 61 00 00 42 02 00 00 02 00 00 e1 00")
private let identityAnswer = bytes("a0 a6 00 00 21 ff 28 00") + identity
private let pulseRequest = bytes("a0 a6 00 00 10 03 38 00 01 00 01 00 dc 05 00 00")
private let confirmation = bytes("a0 a6 00 00 08 03 38 00")
private let timerEnded = bytes("a0 a6 00 00 0c 08 00 00 01 00 00 00")

private let pulse = QuadRelay.version1.pulse(channel: 0, ms: 1500)
private let limit: Seconds = 5.4

private func announcement(_ letter: Character, type: UInt8) -> [UInt8] {
    bytes("00 00 00 00 22 fd 00 00") + [letter.asciiValue!] + identity.dropFirst() + [type]
}

private func connected(secret: String? = nil, scanning: Bool = false, at now: Seconds = 0) throws -> Link {
    var link = try Link(to: scanning ? nil : UID("dFs"), secret: secret.map(Secret.init))
    link.connect(limit: limit, clientNonce: bytes("dc 42 57 4d"), firstSequence: 2)
    link.connected(at: now)
    return link
}

private func pulsing() throws -> Link {
    var link = try connected()
    link.received(identityAnswer, at: 0)
    link.send(pulse, until: 2.5)
    #expect(link.takeOutput() == identityRequest + pulseRequest)
    return link
}

@Test func aLinkGoesThroughItsStates() throws {
    var link = try Link(to: UID("dFs"), secret: Secret("My Authentication Secret!"))
    #expect(link.state == .disconnected)
    link.connect(limit: limit, clientNonce: bytes("dc 42 57 4d"), firstSequence: 2)
    #expect(link.state == .connecting)
    link.connected(at: 0)
    #expect(link.state == .authenticating)
    #expect(link.takeOutput() == bytes("01 00 00 00 08 01 28 00"))
    link.received(bytes("01 00 00 00 0c 01 28 00 50 c0 29 d1"), at: 0)
    let digest = "61 3d 62 ec 24 6e eb e3 08 f7 95 60 56 0d a7 ee 29 06 40 01"
    #expect(link.takeOutput() == bytes("01 00 00 00 20 02 38 00 dc 42 57 4d " + digest))
    link.received(bytes("01 00 00 00 08 02 38 00"), at: 0)
    #expect(link.state == .identifying)
    link.received(bytes("a0 a6 00 00 21 ff 48 00") + identity, at: 0)
    #expect(link.state == .ready && link.deadline == nil)
    #expect(link.devices.map(\.kind) == ["Industrial Quad Relay Bricklet"])
}

@Test(arguments: 1...20) func readsMayEndAnywhere(size: Int) throws {
    var link = try pulsing()
    let stream = timerEnded + confirmation + timerEnded
    for start in stride(from: 0, to: stream.count, by: size) {
        #expect((link.answer != nil) == (start >= timerEnded.count + confirmation.count))
        link.received(Array(stream[start...].prefix(size)), at: 1)
    }
    #expect(link.answer == .done([]))
    #expect([0, 0, 1].map { link.takeOpening(of: $0) } == [1, nil, nil])
}

@Test(arguments: ["a1 a6 00 00 08 03 38 00", "a0 a6 00 00 08 04 38 00", "a0 a6 00 00 08 03 48 00"])
func anAnswerMustMatchInUIDFunctionAndSequence(nearMiss: String) throws {
    var link = try pulsing()
    link.received(bytes(nearMiss), at: 0)
    #expect(link.answer == nil && link.state == .ready)
}

@Test func aConfirmationCountsThoughGarbageFollowsIt() throws {
    var link = try pulsing()
    link.received(confirmation + bytes("00 00 00 00 ff"), at: 0)
    #expect(link.answer == .done([]))
    #expect(link.state == .failed(.lost("sent a packet with the impossible length 255")))
}

@Test func afterATimeOutNothingIsSentOrBelieved() throws {
    var link = try pulsing()
    link.tick(at: 2.49)
    #expect(link.state == .ready)
    link.tick(at: 2.5)
    link.received(confirmation, at: 2.6)
    #expect(link.answer == nil && link.state == .failed(.lost("gave no answer")))
    link.send(pulse, until: 9)
    #expect(link.takeOutput().isEmpty && link.deadline == nil)
}

@Test func sequenceNumbersSkipTheZeroOfCallbacks() throws {
    var link = try connected()
    link.received(identityAnswer, at: 0)
    _ = link.takeOutput()
    for expected in [UInt8](3...15) + [1, 2] {
        link.send(pulse, until: 1)
        let options = try #require(link.takeOutput().dropFirst(6).first)
        #expect(options == expected << 4 | 8)
        link.received(confirmation.prefix(6) + [options, 0], at: 0)
    }
}

@Test(arguments: Link.sequences) func theFirstSequenceNumberIsTheOneGiven(first: UInt8) throws {
    var link = try Link(to: UID("dFs"), secret: nil)
    link.connect(limit: limit, clientNonce: [], firstSequence: first)
    link.connected(at: 0)
    #expect(link.takeOutput()[6] == first << 4 | 8)
}

@Test func relaysThatShareALinkFailApart() throws {
    let (door, gate) = (try UID("dFs"), try UID("aFs"))
    let daemon = try Daemon(host: "brick")
    var states = RelayStates(targets: try ["dFs", "aFs"].map { try RelayTarget(daemon: daemon, uid: $0) })
    var link = Link(to: nil, secret: nil, expecting: [door, gate])
    link.connect(limit: limit, clientNonce: [], firstSequence: 2)
    link.connected(at: 0)
    link.received(announcement("a", type: 0) + announcement("d", type: 0), at: 0)
    #expect(link.state == .ready)

    link.turn(to: door)
    link.send(pulse, until: 2.5)
    var unanswered = link
    link.received(announcement("a", type: 2) + confirmation, at: 1)
    states.follow(link)
    #expect(link.answer == .done([]))
    #expect([states[door], states[gate]] == [.ready, .failed(.unknownDevice(gate))])

    unanswered.tick(at: 2.5)
    states.follow(unanswered)
    #expect([states[door], states[gate]] == [.failed(.lost("gave no answer")), .connecting])

    link.turn(to: gate)
    _ = link.takeOutput()
    link.send(pulse, until: 9)
    #expect(link.takeOutput().isEmpty)
}

@Test func silenceHasThreeCauses() throws {
    var link = try connected()
    link.tick(at: 2.5)
    #expect(link.takeOutput() == identityRequest + bytes("01 00 00 00 08 01 38 00"))
    var (answers, closes, staysSilent, babbles) = (link, link, link, link)
    answers.received(bytes("01 00 00 00 0c 01 38 00 01 02 03 04"), at: 3)
    closes.peerClosed()
    staysSilent.tick(at: 5)
    babbles.received(Array("SSH-2.0".utf8), at: 3)
    babbles.peerClosed()
    #expect(answers.state == .failed(.secretMissing))
    #expect(closes.state == .failed(.unknownDevice(try UID("dFs"))))
    #expect(staysSilent.state == .failed(.noDaemon("gave no answer")))
    #expect(babbles.state == .failed(.noDaemon("closed the connection")))
}

@Test(arguments: [0, 2, 4.3], [nil, "secret"]) func silenceEndsWithinTheLimit(start: Seconds, secret: String?)
    throws
{
    for scanning in [false, true] {
        var link = try connected(secret: secret, scanning: scanning, at: start)
        var now = start
        while let deadline = link.deadline {
            try #require(deadline > now && deadline <= limit)
            now = deadline
            link.tick(at: now)
        }
        #expect(link.state == .failed(.noDaemon("gave no answer")))
    }
}

@Test func aScanListsEachDeviceOnceAndEndsDespiteRepeats() throws {
    var link = try connected(scanning: true)
    link.received(announcement("a", type: 0) + announcement("b", type: 1) + announcement("0", type: 0), at: 0)
    link.received(announcement("a", type: 0) + announcement("b", type: 2), at: 0.5)
    link.tick(at: 0.6)
    #expect(link.state == .ready && link.devices.map(\.uid.description) == ["aFs"])
}

@Test(arguments: 0..<4) func whateverArrivesNothingMoreIsSent(seed: Int) throws {
    var random = Seeded(seed)
    for _ in 0..<300 {
        var link = try pulsing()
        for step in 0..<10 {
            var packet = confirmation + random.bytes([0, 2, 4, 26, 72][random.below(5)])
            packet[4] = UInt8(packet.count)
            if random.chance(0.8) { (packet[5], packet[6]) = ([8, 253][random.below(2)], 0) }
            if random.chance(0.3) { packet[random.below(packet.count)] = random.bytes(1)[0] }
            link.received(packet, at: Seconds(step))
        }
        link.tick(at: 10)
        #expect(link.takeOutput().isEmpty && link.deadline == nil)
    }
}
