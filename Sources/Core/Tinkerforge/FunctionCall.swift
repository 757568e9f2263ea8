/// A function to call on a device. It always asks for an answer, since silence also means "no such device".
package struct FunctionCall: Equatable, Sendable {
    let function: UInt8
    var payload: [UInt8] = []
    /// Of the answer's payload.
    var answerLength = 0

    static let identity = FunctionCall(function: 255, answerLength: Identity.length)
    static let nonce = FunctionCall(function: 1, answerLength: DaemonSecret.nonceLength)

    static func authenticate(_ proof: [UInt8]) -> FunctionCall { FunctionCall(function: 2, payload: proof) }
}

package enum FunctionResult: Equatable, Sendable {
    case done([UInt8])
    /// The device says that it did not act, and why.
    case refused(String)

    /// Nil if the packet says neither, so that nothing can be concluded from it.
    init?(_ packet: Packet, expectedLength: Int) {
        switch packet.errorCode {
        case 0 where packet.payload.count == expectedLength: self = .done(packet.payload)
        case 1: self = .refused("invalid parameter")
        case 2: self = .refused("function not supported")
        default: return nil
        }
    }
}
