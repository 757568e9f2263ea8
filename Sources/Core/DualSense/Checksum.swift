import Basics
import CZlib

/// Over Bluetooth each report ends in the CRC-32 of a seed byte and all that comes before.
enum Checksum: UInt8 {
    case input = 0xA1
    case output, feature

    func seal(_ report: UnsafeMutableRawBufferPointer) {
        report.put(value(for: UnsafeRawBufferPointer(report)), at: report.count - 4)
    }

    func holds(for report: UnsafeRawBufferPointer) -> Bool {
        report.number(at: report.count - 4) == value(for: report)
    }

    private func value(for report: UnsafeRawBufferPointer) -> UInt32 {
        var seed = rawValue
        let start = report.baseAddress!.assumingMemoryBound(to: UInt8.self)
        return UInt32(crc32(crc32(0, &seed, 1), start, UInt32(report.count - 4)))
    }
}
