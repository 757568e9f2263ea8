import Glibc

/// An IPv6 address, or an IPv4 address in the mapped form that a dual-stack socket reports.
package struct IPAddress: Hashable, Sendable, CustomStringConvertible {
    /// The first byte on the wire is the most significant.
    package let bits: UInt128

    package static let any = IPAddress(bits: 0)
    private static let mappedPrefix: UInt128 = 0xffff

    package init(bits: UInt128) { self.bits = bits }

    package init(_ address: in6_addr) {
        bits = UInt128(bigEndian: withUnsafeBytes(of: address) { $0.loadUnaligned(as: UInt128.self) })
    }

    package init(_ address: in_addr) {
        bits = Self.mappedPrefix << 32 | UInt128(UInt32(bigEndian: address.s_addr))
    }

    package init?(_ text: String) {
        var short = in_addr()
        var long = in6_addr()
        if inet_pton(AF_INET, text, &short) == 1 {
            self.init(short)
        } else if inet_pton(AF_INET6, text, &long) == 1 {
            self.init(long)
        } else {
            return nil
        }
    }

    package var isIPv4: Bool { bits >> 32 == Self.mappedPrefix }
    package var isLoopback: Bool { bits == 1 || (isIPv4 && UInt8(truncatingIfNeeded: bits >> 24) == 127) }
    package var isUnspecified: Bool { bits == 0 || bits == Self.mappedPrefix << 32 }

    package var asIPv6: in6_addr { withUnsafeBytes(of: bits.bigEndian) { $0.load(as: in6_addr.self) } }
    package var asIPv4: in_addr { in_addr(s_addr: UInt32(truncatingIfNeeded: bits).bigEndian) }

    package var description: String {
        var text = [CChar](repeating: 0, count: Int(INET6_ADDRSTRLEN))
        var (short, long) = (asIPv4, asIPv6)
        if isIPv4 {
            inet_ntop(AF_INET, &short, &text, socklen_t(INET6_ADDRSTRLEN))
        } else {
            inet_ntop(AF_INET6, &long, &text, socklen_t(INET6_ADDRSTRLEN))
        }
        return text.withUnsafeBufferPointer { String(cString: $0.baseAddress!) }
    }
}
