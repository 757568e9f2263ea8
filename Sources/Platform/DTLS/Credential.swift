import Basics

/// A pre-shared key, and the identity that goes with it.
package struct Credential: Equatable, Sendable {
    package enum Kind: String, Sendable {
        /// A pairing link's secret.
        case link
        /// A paired device's own key.
        case key
    }

    package let kind: Kind
    package let secret: [UInt8]
    /// It holds a digest of the secret. DTLS meets a wrong key with silence, but an unknown identity with
    /// an alert, so this lets a client tell "not paired" from "not there".
    package let identity: String

    package init(_ kind: Kind, secret: [UInt8]) {
        self.kind = kind
        self.secret = secret
        identity = "\(kind.rawValue):\(Array(sha256(secret).prefix(16)).hexadecimal)"
    }

    package static func newKey(bytes count: Int) -> Credential {
        Credential(.key, secret: randomBytes(count))
    }
}
