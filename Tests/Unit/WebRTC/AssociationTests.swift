import Basics
import Testing
import WebRTC

/// RFC 3720, appendix B.4, which gives each as it is on the wire.
private let vectors: [([UInt8], String)] = [
    ([UInt8](repeating: 0, count: 32), "aa36918a"), ([UInt8](repeating: 255, count: 32), "43aba862"),
    (Array(0..<32), "4e79dd46"), ((0..<32).reversed(), "5cdb3f11"),
    (
        bytes(
            """
            01c00000 00000000 00000000 00000000 14000000 00000400
            00000014 00000018 28000000 00000000 02000000 00000000
            """), "563a96d9"
    ),
]

@Test(arguments: vectors)
func checksumsMatchTheVectors(message: [UInt8], sum: String) {
    #expect(message.withUnsafeBytes { crc32c($0) }.wireBytes == bytes(sum))
}

private func packet(tag: String, _ chunks: String) -> [UInt8] {
    var packet = bytes("13881388 \(tag) 00000000 \(chunks)")
    packet.replaceSubrange(8..<12, with: packet.withUnsafeBytes { crc32c($0) }.wireBytes)
    return packet
}

/// The host's tag is aaaaaaaa and the browser's bbbbbbbb. Both count from ffffffff, so their numbers wrap.
private struct Host {
    static let initiationAck = "02000020 bbbbbbbb 00010000 00010001 ffffffff c0000004 00070007 c0ffee00"

    var association = Association(tag: 0xaaaa_aaaa, firstTSN: .max)
    var messages: [[UInt8]] = []
    private var room = [UInt8](repeating: 0xee, count: Association.longestPacket)

    init(open: Bool = true) {
        if open { _ = (hear(Self.initiationAck), hear("0b000004")) }
    }

    mutating func greeting() -> [UInt8]? {
        room.withUnsafeMutableBytes { [association] in association.greeting(in: $0).map(Array.init) }
    }

    mutating func hear(_ chunks: String) -> [UInt8]? { hear(packet(tag: "aaaaaaaa", chunks)) }

    /// It answers a message with that message, unless it is a 0.
    mutating func hear(_ packet: [UInt8]) -> [UInt8]? {
        var room = room
        return packet.withUnsafeBytes { packet in
            room.withUnsafeMutableBytes { room in
                association.receive(packet, replyingIn: room) {
                    messages.append(Array($0))
                    return $0[0] == 0 ? nil : $0
                }.map(Array.init)
            }
        }
    }
}

private func reply(_ chunks: String) -> [UInt8] { packet(tag: "bbbbbbbb", chunks) }
private func sack(_ number: String) -> String { "03000010 \(number) 00100000 00000000" }
private func data(_ number: String, _ byte: String, flags: String = "07") -> String {
    "00\(flags)0011 \(number) 00000000 00000035 \(byte)000000"
}

@Test func theHostStartsTheHandshakeAndRepeatsEachStep() {
    var host = Host(open: false)
    let initiation = packet(tag: "00000000", "01000018 aaaaaaaa 00100000 00010001 ffffffff c0000004")
    #expect(host.greeting() == initiation)
    #expect(host.hear(packet(tag: "00000000", "01000014 bbbbbbbb 00010000 00010001 00000001")) == nil)
    #expect(host.hear(data("00000001", "01")) == nil)
    #expect(host.hear("02000014 bbbbbbbb 00010000 00010001 ffffffff") == nil, "It has no cookie")
    #expect(host.greeting() == initiation)

    #expect(host.hear(Host.initiationAck) == reply("0a000007 c0ffee00"))
    #expect(host.hear("0200001c cccccccc 00010000 00010001 00000005 00070008 01020304") == nil)
    #expect(host.greeting() == reply("0a000007 c0ffee00"))
    #expect(host.hear("0b000004") == nil)
    #expect(host.association.state == .open && host.messages.isEmpty)
    #expect(host.greeting() == nil)
}

@Test func dataStandsForALostCookieAck() {
    var host = Host(open: false)
    _ = host.hear(Host.initiationAck)
    #expect(host.hear(data("ffffffff", "01")) == reply(sack("ffffffff") + data("ffffffff", "01")))
    #expect(host.association.state == .open)
}

@Test func theHighestNumberIsAcknowledgedAndOnlyTheLastAnswerSent() {
    var host = Host()
    #expect(
        host.hear(data("ffffffff", "01") + data("00000004", "02"))
            == reply(sack("00000004") + data("ffffffff", "02")))
    #expect(host.hear(data("00000002", "03")) == reply(sack("00000004") + data("00000000", "03")))
    #expect(host.hear("c0000008 00000009") == reply(sack("00000009")))
    #expect(host.messages == [[1], [2], [3]])
}

@Test func messagesWithoutAnAnswerShareASack() {
    var host = Host()
    for number in 1...5 { #expect(host.hear(data("0000000\(number)", "00")) == nil) }
    #expect(host.hear(data("00000006", "00")) == reply(sack("00000006")))
    #expect(host.hear(data("00000007", "00")) == nil)
    #expect(host.hear(data("00000008", "01")) == reply(sack("00000008") + data("ffffffff", "01")))
    #expect(host.messages.count == 8)
}

@Test func fragmentsAndTextAreAcknowledgedAndDropped() {
    var host = Host()
    #expect(host.hear(data("00000000", "01", flags: "06")) == reply(sack("00000000")))
    #expect(host.hear(data("00000001", "01", flags: "05")) == reply(sack("00000001")))
    #expect(host.hear("00070011 00000002 00000000 00000033 41000000") == reply(sack("00000002")))
    #expect(host.messages.isEmpty)
}

@Test func lostAnswersAreGivenUpOnce() {
    var host = Host()
    _ = (host.hear(data("00000000", "01")), host.hear(data("00000001", "02")))
    #expect(host.hear("03000014 fffffffe 00010000 00010000 00020002") == nil)
    #expect(
        host.hear(data("00000002", "03"))
            == reply(sack("00000002") + "c0000008 00000000" + data("00000001", "03")))
    #expect(host.hear(data("00000003", "04")) == reply(sack("00000003") + data("00000002", "04")))
}

@Test func aHeartbeatIsEchoedUnlessItIsLong() {
    var host = Host()
    #expect(host.hear("0400000a 00010006 07080000") == reply("0500000a 00010006 07080000"))
    #expect(host.hear("04000108" + String(repeating: "00", count: 260)) == nil)
}

@Test func aPacketWithAnotherTagOrChecksumOrLengthIsIgnored() {
    var host = Host()
    var damaged = packet(tag: "aaaaaaaa", data("00000000", "01"))
    damaged[28] ^= 1
    #expect(host.hear(damaged) == nil)
    #expect(host.hear(packet(tag: "bbbbbbbb", data("00000000", "01") + "06000004")) == nil)
    #expect(host.hear("00070015 00000000 00000000 00000035 01000000") == nil)
    #expect(host.hear("06000003") == nil)
    #expect(host.association.state == .open && host.messages.isEmpty)
}

@Test(arguments: ["06000004", "07000008 00000000"])
func abortAndShutdownEndIt(chunk: String) {
    var host = Host()
    #expect(host.hear(chunk + data("00000000", "01")) == nil)
    #expect(host.hear(data("00000001", "01")) == nil)
    #expect(host.association.state == .closed && host.messages.isEmpty)
}
