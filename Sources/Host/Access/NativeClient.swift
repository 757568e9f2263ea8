/// Whom a DTLS identity stands for, with the secret that it has to prove.
package enum NativeClient: Sendable {
    case invited(Invitation, secret: [UInt8])
    /// A paired device that may send input, by the number that the sessions know it by.
    case player(Int, secret: [UInt8])

    package var secret: [UInt8] {
        switch self {
        case .invited(_, let secret), .player(_, let secret): secret
        }
    }
}
