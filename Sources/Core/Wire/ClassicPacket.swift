/// One datagram of the classic protocol.
package enum ClassicPacket: Equatable, Sendable {
    case ping
    case pong
    case button(ClassicButton, down: Bool)
    /// Radians.
    case rotation(roll: Double, pitch: Double, yaw: Double)
    case disconnect

    package static let size = 25
    package static let pingInterval = 0.5
    /// Either side gives up after hearing nothing for this many seconds.
    package static let timeout = 2.0
    /// Sensors report ±π or 0 to 2π; the margin is for rounding. Anything larger is no angle in radians.
    package static let angleLimit = 2 * Double.pi + 0.01

    private enum Kind: UInt8 {
        case ping, pong, button, rotation, disconnect
    }

    /// Bytes that a type does not use are ignored, since the original client leaves junk there.
    package init(decoding bytes: UnsafeRawBufferPointer) throws(Malformed) {
        guard bytes.count == Self.size else { throw .wrongLength }
        var reader = ByteReader(bytes)
        switch Kind(rawValue: try reader.read()) {
        case .ping: self = .ping
        case .pong: self = .pong
        case .disconnect: self = .disconnect
        case .button:
            guard let button = ClassicButton(id: try reader.read()) else { throw .unknownButton }
            self = .button(button, down: try reader.read(UInt8.self) != 0)
        case .rotation:
            self = .rotation(
                roll: try reader.double(within: Self.angleLimit),
                pitch: try reader.double(within: Self.angleLimit),
                yaw: try reader.double(within: Self.angleLimit))
        case nil: throw .unknownType
        }
    }

    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        switch self {
        case .ping: bytes = [Kind.ping.rawValue]
        case .pong: bytes = [Kind.pong.rawValue]
        case .disconnect: bytes = [Kind.disconnect.rawValue]
        case .button(let button, let down): bytes = [Kind.button.rawValue, button.id, down ? 1 : 0]
        case .rotation(let roll, let pitch, let yaw):
            bytes = [Kind.rotation.rawValue]
            for angle in [roll, pitch, yaw] { bytes.append(littleEndian: angle.bitPattern) }
        }
        return bytes + repeatElement(0, count: Self.size - bytes.count)
    }
}
