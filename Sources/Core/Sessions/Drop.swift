import Wire

/// Why a packet changed nothing. The raw values are those of `status`.
package enum Drop: String, Error, CaseIterable, Sendable {
    case wrongLength, unknownType, unknownButton, badNumber, notAllowed, noSession, hostFull
    /// A frame that was repeated or overtaken.
    case outdated
    /// A frame that was made longer ago than a session may be silent.
    case late
    /// A DTLS record that was forged or repeated, or belongs to no connection.
    case notAuthentic

    init(_ cause: Malformed) {
        switch cause {
        case .wrongLength: self = .wrongLength
        case .unknownType: self = .unknownType
        case .unknownButton: self = .unknownButton
        case .badNumber: self = .badNumber
        }
    }
}
