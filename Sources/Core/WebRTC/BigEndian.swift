// STUN and SCTP are big-endian, and both are made of parts that are padded to four bytes.

extension UnsafeRawBufferPointer {
    @inline(__always)
    func bigEndian<Value: FixedWidthInteger & BitwiseCopyable>(at offset: Int) -> Value {
        Value(bigEndian: loadUnaligned(fromByteOffset: offset, as: Value.self))
    }

    @inline(__always)
    func part(_ range: Range<Int>) -> Self { Self(rebasing: self[range]) }
}

@inline(__always)
func padded(_ length: Int) -> Int { (length + 3) & ~3 }

/// Fills a buffer from its front. The buffer must have room.
struct PacketWriter {
    let buffer: UnsafeMutableRawBufferPointer
    private(set) var count = 0

    init(_ buffer: UnsafeMutableRawBufferPointer) { self.buffer = buffer }

    var written: UnsafeRawBufferPointer { UnsafeRawBufferPointer(rebasing: buffer[..<count]) }

    @inline(__always)
    mutating func put<Value: FixedWidthInteger & BitwiseCopyable>(_ value: Value) {
        precondition(count + MemoryLayout<Value>.size <= buffer.count)
        buffer.storeBytes(of: value.bigEndian, toByteOffset: count, as: Value.self)
        count += MemoryLayout<Value>.size
    }

    /// With padding.
    mutating func put(_ bytes: UnsafeRawBufferPointer) {
        precondition(count + bytes.count <= buffer.count)
        UnsafeMutableRawBufferPointer(rebasing: buffer[count...]).copyMemory(from: bytes)
        count += bytes.count
        while !count.isMultiple(of: 4) { put(UInt8(0)) }
    }
}
