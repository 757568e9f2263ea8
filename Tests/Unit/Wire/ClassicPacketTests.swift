import Seeded
import Testing
import Wire

private func decode(_ start: [UInt8], length: Int = 25) throws -> ClassicPacket {
    try (start + repeatElement(0xa5, count: length - start.count)).withUnsafeBytes(
        ClassicPacket.init(decoding:))
}

@Suite struct ClassicPacketTests {
    @Test func junkInUnusedBytesIsIgnoredAndZerosAreSent() throws {
        #expect(try decode([0]) == .ping)
        #expect(try decode([4]) == .disconnect)
        #expect(try decode([2, 0x10, 0x80]) == .button(ClassicButton(letter: "k")!, down: true))
        #expect(ClassicPacket.pong.bytes == [1] + repeatElement(0, count: 24))
    }

    @Test func anglesAreLittleEndianDoublesInTheOrderRollPitchYaw() throws {
        let bytes: [UInt8] = [
            3, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f, 0, 0, 0, 0, 0, 0, 0xe0, 0xbf, 0, 0, 0, 0, 0, 0, 0, 0x40,
        ]
        #expect(try decode(bytes) == .rotation(roll: 1, pitch: -0.5, yaw: 2))
    }

    @Test func theIdsSkipTenToFifteen() {
        let ids = (0...UInt8.max).filter { ClassicButton(id: $0) != nil }
        #expect(ids == Array(0...9) + Array(0x10...0x15))
        #expect(String(ids.map { ClassicButton(id: $0)!.letter }) == "ABCDEFGHIJKLMNOP")
        #expect(["Q", "@", "1", "é"].allSatisfy { ClassicButton(letter: $0) == nil })
    }

    @Test func eachFaultIsNamed() {
        for length in [0, 24, 26] {
            #expect(throws: Malformed.wrongLength) { try decode([], length: length) }
        }
        #expect(throws: Malformed.unknownType) { try decode([5]) }
        #expect(throws: Malformed.unknownButton) { try decode([2, 0x0a, 1]) }
        for bad in [Double.nan, .infinity, -.infinity, 1e300, -7] {
            #expect(throws: Malformed.badNumber) {
                try decode(ClassicPacket.rotation(roll: 0, pitch: 0, yaw: bad).bytes)
            }
        }
    }

    @Test(arguments: 0..<100) func packetsRoundTrip(seed: Int) throws {
        var random = Seeded(seed)
        let packets: [ClassicPacket] = [
            .ping, .pong, .disconnect,
            .button(ClassicButton.allCases[random.below(16)], down: random.chance(0.5)),
            .rotation(roll: random.number(-6...6), pitch: random.number(-6...6), yaw: random.number(-6...6)),
        ]
        #expect(try packets.map { try decode($0.bytes) } == packets)
    }
}
