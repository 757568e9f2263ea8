import Basics

/// What an acknowledgement tells a player whose profile has toggles or layers.
package struct Switches: Equatable, Sendable {
    static var type: UInt8 { 2 }
    static var recordSize: Int { 38 }

    /// The numbers of the active layers, in four bits each, with the newest lowest.
    package var layers: UInt32
    /// A bit for each control that is toggled on.
    package var toggled: SIMD4<UInt64>

    package init(layers: UInt32 = 0, toggled: SIMD4<UInt64> = .zero) {
        (self.layers, self.toggled) = (layers, toggled)
    }

    init?(in records: Records) {
        guard let bytes = records[Self.type], bytes.count >= Self.recordSize - 2 else { return nil }
        self.init(layers: bytes.number(at: 0))
        for index in 0..<4 { toggled[index] = bytes.number(at: 4 + 8 * index) }
    }

    /// Returns where the record ends.
    @inline(never)
    func encode(into bytes: UnsafeMutableRawBufferPointer, at start: Int) -> Int {
        (bytes[start], bytes[start + 1]) = (Self.type, UInt8(Self.recordSize - 2))
        bytes.put(layers, at: start + 2)
        for index in 0..<4 { bytes.put(toggled[index], at: start + 6 + 8 * index) }
        return start + Self.recordSize
    }
}
