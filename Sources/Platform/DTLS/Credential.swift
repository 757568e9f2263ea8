import Basics
import COpenSSL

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
        var digest = [UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE))
        let status = EVP_Digest(secret, secret.count, &digest, nil, EVP_sha256(), nil)
        precondition(status == 1, "OpenSSL cannot compute SHA-256")
        identity = "\(kind.rawValue):\(Array(digest.prefix(16)).hexadecimal)"
    }

    package static func newKey(bytes count: Int) -> Credential {
        var secret = [UInt8](repeating: 0, count: count)
        precondition(RAND_priv_bytes(&secret, Int32(count)) == 1, "OpenSSL has no source of randomness")
        return Credential(.key, secret: secret)
    }
}
