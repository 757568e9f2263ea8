import Basics
import COpenSSL

/// Random values, and safe ways to keep and compare them.
package enum Secret {
    static func bytes(_ count: Int) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        precondition(RAND_bytes(&bytes, Int32(count)) == 1, "OpenSSL has no source of randomness")
        return bytes
    }

    package static func hexadecimal(bytes count: Int) -> String { bytes(count).hexadecimal }

    package static func hash(_ key: String) -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: Int(EVP_MD_get_size(EVP_sha256())))
        let status = EVP_Digest(key, key.utf8.count, &digest, nil, EVP_sha256(), nil)
        precondition(status == 1, "OpenSSL cannot compute SHA-256")
        return digest
    }

    /// Takes the same time wherever the two differ.
    static func matches(_ guess: String, _ secret: String) -> Bool {
        guess.utf8.count == secret.utf8.count && CRYPTO_memcmp(guess, secret, secret.utf8.count) == 0
    }
}
