import Basics
import Testing
import Wire

@testable import DualSense

extension DualSenseFeedback {
    /// The body is given by offset.
    @discardableResult
    fileprivate mutating func take(
        _ body: [Int: UInt8], at now: Seconds, header: [UInt8] = [0x31, 0, 0x10], isSound: Bool = true
    ) -> Bool {
        var report = header + [UInt8](repeating: 0, count: 78 - header.count)
        for (offset, byte) in body { report[header.count + offset] = byte }
        if isSound { report.withUnsafeMutableBytes(Checksum.output.seal) }
        return report.withUnsafeBytes { take($0, at: now) }
    }
}

@Suite struct FeedbackTests {
    @Test(arguments: [[0x31, 2], [0x31, 0x50, 0x10]] as [[UInt8]]) func lightsLeaveTheRumbleAlone(
        header: [UInt8]
    ) {
        var feedback = DualSenseFeedback()
        feedback.take([38: 4, 2: 10, 3: 200], at: 1, header: header)
        feedback.take([1: 0x14, 43: 0x2A, 44: 1, 45: 2, 46: 3], at: 2, header: header)
        #expect(feedback.rumble(at: 3) == (200, 10))
        feedback.take([:], at: 3, header: header)
        #expect(feedback.rumble(at: 3) == (0, 0))
        #expect(feedback.status.light == [1, 2, 3] && feedback.status.playerLights == 0x0A)
    }

    @Test func aJoltOutlastsTheGapBetweenAcknowledgements() {
        var feedback = DualSenseFeedback()
        for (time, body) in [(1, [0: 3, 3: 255]), (1.01, [0: 3, 3: 1]), (1.02, [:])]
            as [(Seconds, [Int: UInt8])]
        {
            feedback.take(body, at: time)
        }
        #expect(feedback.rumble(at: 1.14) == (255, 0) && feedback.rumble(at: 1.16) == (0, 0))
    }

    @Test func aReportThatIsUnsoundChangesNothing() {
        var feedback = DualSenseFeedback()
        feedback.take([0: 3, 3: 9], at: 1)
        var taken = [feedback.take([:], at: 2, isSound: false)]
        for size in [0, 1, 77, 79, 4096] {
            taken.append([UInt8](repeating: 0x31, count: size).withUnsafeBytes { feedback.take($0, at: 2) })
        }
        #expect(!taken.contains(true) && feedback.rumble(at: 3) == (9, 0))
    }
}
