/// A range of addresses. IPv4 ranges hold only IPv4 peers, and IPv6 ranges only IPv6 peers.
package struct Network: Hashable, Sendable, CustomStringConvertible {
    private let base: IPAddress
    private let mask: UInt128

    /// `prefixLength` counts within the 128 bits, so it is 96 or more for IPv4.
    package init(_ address: IPAddress, prefixLength: Int = 128) {
        mask = ~(UInt128.max >> prefixLength)
        base = IPAddress(bits: address.bits & mask)
    }

    /// Reads `192.168.1.0/24`, `fd00::/8` or a single address.
    package init?(_ text: String) {
        let parts = text.split(separator: "/", omittingEmptySubsequences: false)
        guard parts.count <= 2, let address = IPAddress(String(parts[0])) else { return nil }
        let width = parts[0].contains(":") ? 128 : 32
        guard let length = parts.count == 2 ? Int(parts[1]) : width, (0...width).contains(length) else {
            return nil
        }
        self.init(address, prefixLength: 128 - width + length)
    }

    package func contains(_ address: IPAddress) -> Bool {
        address.bits & mask == base.bits && address.isIPv4 == base.isIPv4
    }

    package var description: String { "\(base)/\(mask.nonzeroBitCount - (base.isIPv4 ? 96 : 0))" }
}

extension IPAddress {
    private static let linkLocalNetworks = ["169.254.0.0/16", "fe80::/10"].map { Network($0)! }
    /// Those that the internet does not route. 100.64.0.0/10 is where mesh VPNs put their machines.
    package static let privateNetworks =
        ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "127.0.0.0/8", "fc00::/7", "::1"]
        .map { Network($0)! } + linkLocalNetworks

    package var isPrivate: Bool { Self.privateNetworks.contains { $0.contains(self) } }
    package var isLinkLocal: Bool { Self.linkLocalNetworks.contains { $0.contains(self) } }
}
