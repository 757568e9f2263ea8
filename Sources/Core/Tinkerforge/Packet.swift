import Basics

/// One message of the Tinkerforge protocol, in either direction.
struct Packet: Equatable {
    static let headerLength = 8
    static let lengths = headerLength...80

    var uid: UID
    var function: UInt8
    /// 1 to 15, or 0 in a callback.
    var sequence: UInt8
    var wantsAnswer = false
    var errorCode: UInt8 = 0
    var payload: [UInt8] = []

    var bytes: [UInt8] {
        let options = sequence << 4 | (wantsAnswer ? 8 : 0)
        return uid.number.wireBytes
            + [UInt8(Self.headerLength + payload.count), function, options, errorCode << 6] + payload
    }

    func answers(_ call: Packet) -> Bool {
        (uid, function, sequence) == (call.uid, call.function, call.sequence)
    }
}

/// Cuts a byte stream into packets, wherever the reads happened to end.
struct PacketStream {
    /// The stream has no markers, so nothing after a wrong length can be trusted.
    struct ImpossibleLength: Error, Equatable {
        let length: Int
    }

    private var unread: ArraySlice<UInt8> = []

    var isMidPacket: Bool { !unread.isEmpty }

    mutating func append(_ bytes: [UInt8]) { unread = (Array(unread) + bytes)[...] }

    mutating func next() throws(ImpossibleLength) -> Packet? {
        guard let length = unread.dropFirst(4).first.map(Int.init) else { return nil }
        guard Packet.lengths.contains(length) else { throw ImpossibleLength(length: length) }
        guard unread.count >= length else { return nil }
        let bytes = Array(unread.prefix(length))
        unread.removeFirst(length)
        return Packet(
            uid: UID(number: UInt32(wireBytes: bytes[..<4])), function: bytes[5], sequence: bytes[6] >> 4,
            wantsAnswer: bytes[6] & 8 != 0, errorCode: bytes[7] >> 6,
            payload: Array(bytes[Packet.headerLength...]))
    }
}
