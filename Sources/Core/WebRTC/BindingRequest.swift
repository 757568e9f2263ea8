import Basics
import COpenSSL
import CZlib

/// A STUN Binding request (RFC 8489), with which a browser checks a path. Its bytes must outlive it.
package struct BindingRequest {
    package static let longest = 548
    /// With an IPv6 address.
    package static let longestResponse = 76

    private static let cookie: UInt32 = 0x2112_a442
    private static let headerSize = 20
    private static let digestSize = 20

    private enum Attribute: UInt16 {
        case username = 0x0006
        case integrity = 0x0008
        case mappedAddress = 0x0020
        case useCandidate = 0x0025
        case fingerprint = 0x8028
    }

    /// The receiver's half of the user name.
    package let ufrag: UnsafeRawBufferPointer
    /// Whether the browser has chosen this path.
    package let isNominating: Bool
    /// All that precedes the attribute with the digest.
    private let signed: UnsafeRawBufferPointer
    private let digest: UnsafeRawBufferPointer

    /// Tells STUN from the other protocols of the port.
    package static func isSTUN(_ bytes: UnsafeRawBufferPointer) -> Bool {
        bytes.count >= headerSize && bytes[0] < 4 && bytes.bigEndian(at: 4) == cookie
    }

    /// Nil for any other message, and for a request without a user name or a digest.
    package init?(_ bytes: UnsafeRawBufferPointer) {
        guard Self.isSTUN(bytes), bytes.count <= Self.longest, bytes.count.isMultiple(of: 4),
            bytes.bigEndian(at: 0) == UInt16(1),
            bytes.bigEndian(at: 2) == UInt16(bytes.count - Self.headerSize)
        else { return nil }
        var (offset, isNominating) = (Self.headerSize, false)
        var username: UnsafeRawBufferPointer?
        var signedCount: Int?
        while offset < bytes.count {
            let end = offset + 4 + Int(bytes.bigEndian(at: offset + 2) as UInt16)
            guard end <= bytes.count else { return nil }
            let value = bytes.part(offset + 4..<end)
            // Nothing after the digest is signed, so nothing there counts.
            switch (Attribute(rawValue: bytes.bigEndian(at: offset)), isSigned: signedCount == nil) {
            case (.username, isSigned: true): username = username ?? value
            case (.useCandidate, isSigned: true): isNominating = true
            case (.integrity, isSigned: true):
                guard value.count == Self.digestSize else { return nil }
                signedCount = offset
            case (.fingerprint, _):
                guard value.count == 4, end == bytes.count,
                    value.bigEndian(at: 0) == Self.checksum(of: bytes.part(0..<offset))
                else { return nil }
            default: break
            }
            offset = padded(end)
        }
        guard let signedCount, let username, let colon = username.firstIndex(of: UInt8(ascii: ":")) else {
            return nil
        }
        self.isNominating = isNominating
        ufrag = username.part(0..<colon)
        signed = bytes.part(0..<signedCount)
        digest = bytes.part(signedCount + 4..<signedCount + 4 + Self.digestSize)
    }

    /// Nil unless the request proves the password. Otherwise the response, which it writes into `buffer`.
    /// That needs room for `longest` bytes.
    package func response(to peer: Endpoint, password: [UInt8], in buffer: UnsafeMutableRawBufferPointer)
        -> UnsafeRawBufferPointer?
    {
        var copy = PacketWriter(buffer)
        copy.put(signed)
        guard Self.sign(&copy, with: password),
            CRYPTO_memcmp(
                copy.written.baseAddress! + signed.count + 4, digest.baseAddress, Self.digestSize) == 0
        else { return nil }

        var response = PacketWriter(buffer)
        response.put(UInt32(0x0101_0000))
        response.put(signed.part(4..<Self.headerSize))
        let isIPv4 = peer.address.isIPv4
        Self.begin(.mappedAddress, length: isIPv4 ? 8 : 20, in: &response)
        response.put(UInt16(isIPv4 ? 1 : 2))
        response.put(peer.port ^ UInt16(Self.cookie >> 16))
        if isIPv4 {
            response.put(UInt32(truncatingIfNeeded: peer.address.bits) ^ Self.cookie)
        } else {
            response.put(peer.address.bits ^ signed.bigEndian(at: 4))
        }
        guard Self.sign(&response, with: password) else { return nil }
        let checked = response.written
        Self.begin(.fingerprint, length: 4, in: &response)
        response.put(Self.checksum(of: checked))
        return response.written
    }

    /// The header's length then counts this attribute, as the digest and the checksum need.
    private static func begin(_ attribute: Attribute, length: Int, in message: inout PacketWriter) {
        message.put(attribute.rawValue)
        message.put(UInt16(length))
        message.buffer.put(UInt16(message.count + length - headerSize).byteSwapped, at: 2)
    }

    /// Appends MESSAGE-INTEGRITY. False if OpenSSL offers no HMAC-SHA1.
    private static func sign(_ message: inout PacketWriter, with password: [UInt8]) -> Bool {
        let signed = message.written.assumingMemoryBound(to: UInt8.self)
        begin(.integrity, length: digestSize, in: &message)
        return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: digestSize) { digest in
            let result = HMAC(
                EVP_sha1(), password, Int32(password.count), signed.baseAddress, signed.count,
                digest.baseAddress, nil)
            if result != nil { message.put(UnsafeRawBufferPointer(start: result, count: digestSize)) }
            return result != nil
        }
    }

    private static func checksum(of bytes: UnsafeRawBufferPointer) -> UInt32 {
        UInt32(crc32_z(0, bytes.assumingMemoryBound(to: UInt8.self).baseAddress, bytes.count)) ^ 0x5354_554e
    }
}
