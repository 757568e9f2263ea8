import Basics

/// Why some bytes are no message.
package enum Malformed: Error, Sendable {
    case wrongLength
    case unknownType
    case unknownButton
    /// NaN, an infinity, or far more than a sensor can report.
    case badNumber
}

/// Reads little-endian values from the front of a buffer, which must outlive it.
struct ByteReader {
    private let bytes: UnsafeRawBufferPointer
    private var offset = 0

    init(_ bytes: UnsafeRawBufferPointer) { self.bytes = bytes }

    var remaining: Int { bytes.count - offset }

    @inline(__always)
    mutating func read<Value: FixedWidthInteger & BitwiseCopyable>(
        _ type: Value.Type = Value.self
    ) throws(Malformed) -> Value {
        guard remaining >= MemoryLayout<Value>.size else { throw .wrongLength }
        defer { offset += MemoryLayout<Value>.size }
        return bytes.number(at: offset)
    }

    @inline(__always)
    mutating func double(within limit: Double) throws(Malformed) -> Double {
        let value = Double(bitPattern: try read())
        guard abs(value) <= limit else { throw .badNumber }
        return value
    }

    @inline(__always)
    mutating func float(within limit: Float) throws(Malformed) -> Float {
        let value = Float(bitPattern: try read())
        guard abs(value) <= limit else { throw .badNumber }
        return value
    }

    @inline(__always)
    mutating func vector(within limit: Float) throws(Malformed) -> SIMD3<Float> {
        SIMD3(try float(within: limit), try float(within: limit), try float(within: limit))
    }

    @inline(__always)
    mutating func slice(_ count: Int) throws(Malformed) -> UnsafeRawBufferPointer {
        guard remaining >= count else { throw .wrongLength }
        defer { offset += count }
        return UnsafeRawBufferPointer(rebasing: bytes[offset..<offset + count])
    }
}
