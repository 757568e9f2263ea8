import Basics

/// The SHA-256 digest of a certificate, as SDP spells it: pairs of digits with colons between.
package enum Fingerprint {
    package static func text(_ bytes: [UInt8]) -> String {
        bytes.map { [$0].hexadecimal.uppercased() }.joined(separator: ":")
    }

    package static func bytes(_ text: String) -> [UInt8]? {
        guard text.utf8.count == 95 else { return nil }
        let pairs = text.split(separator: ":")
        guard pairs.count == 32, pairs.allSatisfy({ $0.utf8.count == 2 }) else { return nil }
        return [UInt8](hexadecimal: pairs.joined())
    }
}
