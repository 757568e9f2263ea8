import Basics

/// Whom a DTLS identity stands for, with the secret that it has to prove.
package enum NativeClient: Sendable {
    case invited(Invitation, secret: [UInt8])
    /// A paired device that may send input.
    case device(DeviceID, secret: [UInt8])

    package var secret: [UInt8] {
        switch self {
        case .invited(_, let secret), .device(_, let secret): secret
        }
    }
}
