import Basics
import CZlib

/// The 20 bytes that start every DSU message: magic, version, length, checksum, sender's id and kind.
enum Envelope {
    static var size: Int { 20 }
    static var version: UInt16 { 1001 }
    /// The length field leaves these out, but counts the kind.
    private static var uncounted: Int { 16 }
    /// "DSUC" and "DSUS".
    private static var fromClient: UInt32 { 0x4355_5344 }
    private static var fromServer: UInt32 { 0x5355_5344 }

    enum Kind: UInt32 {
        case version = 0x10_0000
        case slotInfo = 0x10_0001
        case padData = 0x10_0002
    }

    /// Nil unless it is a whole, undamaged message of a client. Bytes past the stated length are ignored.
    static func open(_ bytes: UnsafeRawBufferPointer) -> (kind: Kind, payload: UnsafeRawBufferPointer)? {
        guard bytes.count >= size, bytes.number(at: 0) == fromClient, bytes.number(at: 4) == version else {
            return nil
        }
        let end = uncounted + Int(bytes.number(at: 6) as UInt16)
        guard (size...bytes.count).contains(end),
            bytes.number(at: 8) == checksum(UnsafeRawBufferPointer(rebasing: bytes[..<end])),
            let kind = Kind(rawValue: bytes.number(at: 16))
        else { return nil }
        return (kind, UnsafeRawBufferPointer(rebasing: bytes[size..<end]))
    }

    /// Fills in the start of a message whose payload is in place.
    static func seal(_ message: UnsafeMutableRawBufferPointer, as kind: Kind, from server: UInt32) {
        message.put(fromServer, at: 0)
        message.put(version, at: 4)
        message.put(UInt16(message.count - uncounted), at: 6)
        message.put(server, at: 12)
        message.put(kind.rawValue, at: 16)
        message.put(checksum(UnsafeRawBufferPointer(message)), at: 8)
    }

    /// The CRC-32 of the message with zeros in the checksum's place.
    private static func checksum(_ message: UnsafeRawBufferPointer) -> UInt32 {
        let start = message.baseAddress!.assumingMemoryBound(to: UInt8.self)
        let head = withUnsafeBytes(of: UInt32(0)) {
            crc32(crc32(0, start, 8), $0.baseAddress!.assumingMemoryBound(to: UInt8.self), 4)
        }
        return UInt32(crc32(head, start + 12, UInt32(message.count - 12)))
    }
}
