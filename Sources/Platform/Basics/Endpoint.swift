import Glibc

/// An address and a port.
package struct Endpoint: Hashable, Sendable, CustomStringConvertible {
    package var address: IPAddress
    package var port: UInt16
    /// The interface of a link-local address, else 0.
    package var scope: UInt32

    package init(_ address: IPAddress, port: UInt16, scope: UInt32 = 0) {
        self.address = address
        self.port = port
        self.scope = scope
    }

    /// Spelt out, since other modules call the compiler's own through a table.
    package static func == (one: Endpoint, other: Endpoint) -> Bool {
        one.port == other.port && one.address.bits == other.address.bits && one.scope == other.scope
    }

    package init(_ raw: sockaddr_in6) {
        self.init(IPAddress(raw.sin6_addr), port: UInt16(bigEndian: raw.sin6_port), scope: raw.sin6_scope_id)
    }

    /// Nil for a family other than IPv4 and IPv6.
    package init?(_ raw: UnsafePointer<sockaddr>) {
        switch Int32(raw.pointee.sa_family) {
        case AF_INET6:
            self.init(UnsafeRawPointer(raw).loadUnaligned(as: sockaddr_in6.self))
        case AF_INET:
            let short = UnsafeRawPointer(raw).loadUnaligned(as: sockaddr_in.self)
            self.init(IPAddress(short.sin_addr), port: UInt16(bigEndian: short.sin_port))
        default:
            return nil
        }
    }

    /// The form that a dual-stack socket takes, for IPv4 too.
    package var dualStack: sockaddr_in6 {
        sockaddr_in6(
            sin6_family: sa_family_t(AF_INET6), sin6_port: port.bigEndian, sin6_flowinfo: 0,
            sin6_addr: address.asIPv6, sin6_scope_id: scope)
    }

    /// Clients use the address's own family, so they also work where IPv6 is switched off.
    package var family: Int32 { address.isIPv4 ? AF_INET : AF_INET6 }

    /// Lends the form that a socket of `family` takes.
    package func withSocketAddress<Result>(_ body: (UnsafePointer<sockaddr>, socklen_t) -> Result) -> Result {
        func lend(_ bytes: UnsafeRawBufferPointer) -> Result {
            body(bytes.baseAddress!.assumingMemoryBound(to: sockaddr.self), socklen_t(bytes.count))
        }
        guard address.isIPv4 else { return withUnsafeBytes(of: dualStack, lend) }
        var short = sockaddr_in()
        short.sin_family = sa_family_t(AF_INET)
        short.sin_port = port.bigEndian
        short.sin_addr = address.asIPv4
        return withUnsafeBytes(of: short, lend)
    }

    package var description: String { address.isIPv4 ? "\(address):\(port)" : "[\(address)]:\(port)" }
}
