/// The checksum of SCTP (RFC 9260, appendix A). `previous` is that of the bytes before these.
package func crc32c(_ bytes: UnsafeRawBufferPointer, after previous: UInt32 = 0) -> UInt32 {
    remainders.withUnsafeBufferPointer { remainders in
        var sum = ~previous
        for byte in bytes { sum = remainders[Int(UInt8(truncatingIfNeeded: sum) ^ byte)] ^ sum >> 8 }
        return ~sum
    }
}

private let remainders: [UInt32] = (0..<256).map { byte in
    (0..<8).reduce(byte) { (rest: UInt32, _) in rest & 1 == 1 ? rest >> 1 ^ 0x82f6_3b78 : rest >> 1 }
}
