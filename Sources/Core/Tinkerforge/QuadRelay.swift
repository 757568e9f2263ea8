/// The two versions of the Industrial Quad Relay Bricklet, by device identifier, and how to speak to each.
///
/// Every request names one channel. Function 1, which sets all four and cancels their timers, is never used.
package enum QuadRelay: Int, Sendable {
    case version1 = 225
    case version2 = 2102

    package static let channels = 0...3

    /// The bricklet opens the channel again by itself, whatever becomes of us.
    package func pulse(channel: Int, ms: Int) -> FunctionCall {
        FunctionCall(function: 3, payload: selecting(channel, closed: true) + UInt32(ms).wireBytes)
    }

    package func set(channel: Int, closed: Bool) -> FunctionCall {
        FunctionCall(function: self == .version1 ? 9 : 5, payload: selecting(channel, closed: closed))
    }

    package var readChannels: FunctionCall { FunctionCall(function: 2, answerLength: valueLength) }

    package func isClosed(_ channel: Int, in answer: [UInt8]) -> Bool { answer[0] >> channel & 1 == 1 }

    package func readTimer(channel: Int) -> FunctionCall {
        FunctionCall(function: 4, payload: [UInt8(channel)], answerLength: valueLength + 8)
    }

    /// 0 if no timer runs.
    package func remainingMs(in answer: [UInt8]) -> Int { Int(UInt32(wireBytes: answer.suffix(4))) }

    /// The channels that a callback reports as opened by their timers.
    func channelsOpened(by callback: Packet) -> [Int] {
        let bytes = callback.payload
        guard callback.function == 8, bytes.count == 2 * valueLength else { return [] }
        return Self.channels.filter { channel in
            switch self {
            case .version1: (bytes[0] & ~bytes[2]) >> channel & 1 == 1
            case .version2: bytes == [UInt8(channel), 0]
            }
        }
    }

    private var valueLength: Int { self == .version1 ? 2 : 1 }

    private func selecting(_ channel: Int, closed: Bool) -> [UInt8] {
        let mask = UInt16(1) << channel
        return switch self {
        case .version1: mask.wireBytes + (closed ? mask : 0).wireBytes
        case .version2: [UInt8(channel), closed ? 1 : 0]
        }
    }
}
