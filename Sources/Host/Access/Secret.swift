import Basics
import COpenSSL
import DTLS

/// Random values, and safe ways to keep and compare them.
package enum Secret {
    package static func hexadecimal(bytes count: Int) -> String { randomBytes(count).hexadecimal }

    package static func hash(_ key: String) -> [UInt8] { sha256(Array(key.utf8)) }

    /// Takes the same time wherever the two differ.
    static func matches(_ guess: String, _ secret: String) -> Bool {
        guess.utf8.count == secret.utf8.count && CRYPTO_memcmp(guess, secret, secret.utf8.count) == 0
    }
}
