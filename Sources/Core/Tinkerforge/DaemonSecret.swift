import Basics
import COpenSSL

/// A Brick Daemon's secret. Printing it, or anything that holds it, does not show it.
package struct DaemonSecret: Hashable, Sendable, CustomStringConvertible, CustomReflectable {
    package static let lengthLimit = 256
    package static let nonceLength = 4

    package let revealed: String

    package init(_ text: String) throws(Failure) {
        guard (1...Self.lengthLimit).contains(text.utf8.count),
            text.utf8.allSatisfy({ $0 < 0x80 && $0 != 0 && $0 != UInt8(ascii: "\n") })
        else {
            throw Failure(
                .badArguments,
                "A secret is one line of 1 to \(Self.lengthLimit) ASCII characters, and this one is not. "
                    + "Copy it from the daemon's settings.")
        }
        revealed = text
    }

    package var description: String { "(secret)" }
    package var customMirror: Mirror { Mirror(self, children: []) }

    /// Our nonce and the digest, as the daemon wants them. Nil if OpenSSL offers no HMAC-SHA1.
    func proof(serverNonce: [UInt8], clientNonce: [UInt8]) -> [UInt8]? {
        let message = serverNonce + clientNonce
        var digest = [UInt8](repeating: 0, count: 20)
        let result = HMAC(
            EVP_sha1(), revealed, Int32(revealed.utf8.count), message, message.count, &digest, nil)
        return result == nil ? nil : clientNonce + digest
    }
}
