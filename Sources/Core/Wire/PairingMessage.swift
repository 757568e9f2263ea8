import Basics

/// Asks the host to take a native client's key. It goes over a connection that a link's secret protects.
///
/// The client draws the key, so asking twice makes one device, however many answers are lost.
package struct PairingMessage: Equatable, Sendable {
    package static let keySize = 32
    private static let type: UInt8 = 3

    package let key: [UInt8]
    package let name: String

    package init(key: [UInt8], name: String) {
        self.key = key
        self.name = name
    }

    package init(decoding bytes: UnsafeRawBufferPointer) throws(Malformed) {
        var reader = ByteReader(bytes)
        guard try reader.read() == Frame.version, try reader.read() == Self.type else { throw .unknownType }
        key = Array(try reader.slice(Self.keySize))
        name = String(decoding: try reader.slice(Int(reader.read(UInt16.self))), as: UTF8.self)
    }

    package var bytes: [UInt8] { [Frame.version, Self.type] + key + counted(name) }
}

package struct PairingAnswer: Equatable, Sendable {
    private static let type: UInt8 = 4

    package enum Status: UInt8, Sendable {
        /// The key is saved, and this connection now carries the device's frames.
        case paired
        /// The link is used up, or grants no control.
        case refused
        /// The link is good, but the host could not add the device.
        case failed
    }

    package let status: Status
    /// For a person; empty if paired.
    package let reason: String

    package init(_ status: Status, reason: String = "") {
        self.status = status
        self.reason = reason
    }

    package init(decoding bytes: UnsafeRawBufferPointer) throws(Malformed) {
        var reader = ByteReader(bytes)
        guard try reader.read() == Frame.version, try reader.read() == Self.type,
            let status = Status(rawValue: try reader.read())
        else { throw .unknownType }
        self.status = status
        reason = String(decoding: try reader.slice(Int(reader.read(UInt16.self))), as: UTF8.self)
    }

    package var bytes: [UInt8] { [Frame.version, Self.type, status.rawValue] + counted(reason) }
}

/// The text after its length, cut short so that the message fits a datagram.
private func counted(_ text: String) -> [UInt8] {
    let shown = text.utf8.prefix(1000)
    return UInt16(shown.count).wireBytes + shown
}
