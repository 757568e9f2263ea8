import Testing
import Wire

@Suite struct RecordTests {
    private func read<Value>(_ records: [UInt8], _ look: (ReceivedFrame) -> Value) throws -> Value {
        try Frame().bytes(held: [1], records: records).withUnsafeBytes {
            look(try ReceivedFrame(decoding: $0))
        }
    }

    @Test func unknownRecordsAndLongerOnesAreNoObstacle() throws {
        let records: [UInt8] = [200, 2, 1, 2] + [201, 0] + [1, 3, 57, 1, 9]
        #expect(try read(records, \.battery) == Battery(percent: 57, isCharging: true))
        #expect(try read([1, 1, 57], \.battery) == nil)
    }

    @Test func aSecondFingerKeepsItsPlaceWhenTheFirstLifts() throws {
        let (first, second) = try read([2, 10, 128, 0, 0, 0, 0, 7, 0, 128, 255, 255]) {
            ($0.touch(0), $0.touch(1))
        }
        #expect(first == nil && second?.id == 7)
        #expect(second?.point(across: 1920, down: 1080) == [960, 1079])
    }

    @Test(arguments: [[1], [1, 2, 57], [1, 2, 57, 1, 2]] as [[UInt8]])
    func aRecordThatIsCutShortSpoilsTheFrame(records: [UInt8]) {
        #expect(throws: Malformed.wrongLength) { try read(records, \.battery) }
    }

    @Test func theLightsFollowThePlayersNumber() throws {
        var (sent, status) = (Acknowledgement(.live, answering: Frame(), revision: 1), DualSenseStatus())
        (status.light, status.playerLights) = ([1, 2, 3], 0x15)
        (sent.time, sent.player, sent.dualSense) = (HostTime(seconds: 1), 3, status)
        var bytes = [UInt8](repeating: 0, count: Acknowledgement.size)
        let size = bytes.withUnsafeMutableBytes(sent.encode(into:))
        #expect(bytes[30..<size] == [3, 1, 5, 0, 1, 2, 3, 0x15])
        bytes.insert(contentsOf: [99, 1, 1], at: 31)
        #expect(try bytes.withUnsafeBytes(Acknowledgement.init(decoding:)) == sent)
    }
}
