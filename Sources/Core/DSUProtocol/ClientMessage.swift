/// What an emulator can ask. A set of slots has one bit for each.
enum ClientMessage: Equatable {
    case version
    case describe(slots: UInt8)
    case subscribe(slots: UInt8)

    /// Nil if any part of it is wrong.
    init?(decoding bytes: UnsafeRawBufferPointer) {
        guard let (kind, payload) = Envelope.open(bytes) else { return nil }
        switch kind {
        case .version:
            self = .version
        case .slotInfo:
            guard let slots = Self.listed(in: payload) else { return nil }
            self = .describe(slots: slots)
        case .padData:
            guard let slots = Self.selected(by: payload) else { return nil }
            self = .subscribe(slots: slots)
        }
    }

    /// A count, then that many slot numbers.
    private static func listed(in payload: UnsafeRawBufferPointer) -> UInt8? {
        guard payload.count >= 4 else { return nil }
        let count: UInt32 = payload.number(at: 0)
        guard count <= Slot.count, payload.count >= 4 + count else { return nil }
        var slots: UInt8 = 0
        for slot in payload[4..<4 + Int(count)] {
            guard slot < Slot.count else { return nil }
            slots |= 1 << slot
        }
        return slots
    }

    /// Two flags, a slot number and a MAC address. The flags say which of those count; neither means all slots.
    private static func selected(by payload: UnsafeRawBufferPointer) -> UInt8? {
        guard payload.count >= 8, payload[0] <= 3 else { return nil }
        let (byNumber, byAddress) = (payload[0] & 1 != 0, payload[0] & 2 != 0)
        guard !byNumber || payload[1] < Slot.count else { return nil }
        let address = (payload.number(at: 0) as UInt64) >> 16
        var slots: UInt8 = 0
        for slot in 0..<Slot.count {
            let isNamed = (byNumber && payload[1] == slot) || (byAddress && address == Slot.address(of: slot))
            if isNamed || payload[0] == 0 { slots |= 1 << slot }
        }
        return slots
    }
}
