import Basics
import Glibc

/// One of this machine's addresses.
package struct Interface: Sendable {
    /// Containers, virtual machines and VPNs, which a phone on the Wi-Fi cannot reach.
    private static let virtualNames = [
        "docker", "br-", "veth", "virbr", "lxc", "lxd", "incus", "cni", "flannel", "podman", "vmnet",
        "vboxnet",
        "tun", "tap", "wg", "tailscale", "zt", "waydroid",
    ]

    package let address: IPAddress
    package let network: Network
    package let name: String
    private let flags: Int

    package var hasCarrier: Bool { flags & IFF_RUNNING != 0 }
    package var isVirtual: Bool {
        flags & IFF_POINTOPOINT != 0 || Self.virtualNames.contains(where: name.hasPrefix)
    }

    package static func all() -> [Interface] {
        var list: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&list) == 0, let list else { return [] }
        defer { freeifaddrs(list) }
        return sequence(first: list, next: \.pointee.ifa_next).compactMap { entry in
            let entry = entry.pointee
            guard let address = entry.ifa_addr.flatMap({ Endpoint($0) })?.address,
                let mask = entry.ifa_netmask.flatMap({ Endpoint($0) })?.address,
                Int(entry.ifa_flags) & IFF_UP != 0
            else { return nil }
            return Interface(
                address: address,
                network: Network(address, prefixLength: 128 - mask.bits.trailingZeroBitCount),
                name: String(cString: entry.ifa_name), flags: Int(entry.ifa_flags))
        }
    }

    /// The address that a phone on the same network most likely reaches. Browsers take no IPv6 link-local one.
    package static func bestAddress(onlyIPv4: Bool) -> IPAddress {
        let routed = namesWithDefaultRoute()
        let usable = all().filter { $0.address.isIPv4 || !(onlyIPv4 || $0.address.isLinkLocal) }
        let best = usable.min { $0.drawbacks(routed).lexicographicallyPrecedes($1.drawbacks(routed)) }
        return best?.address ?? IPAddress("127.0.0.1")!
    }

    /// The gravest first.
    private func drawbacks(_ routed: [Substring]) -> [Int] {
        [
            address.isLoopback, !hasCarrier, isVirtual, address.isLinkLocal, !address.isIPv4,
            !routed.contains(name[...]), !address.isPrivate,
        ].map { $0 ? 1 : 0 }
    }

    private static func namesWithDefaultRoute() -> [Substring] {
        let table = try? Descriptor(path: "/proc/net/route", flags: O_RDONLY).read(upTo: 1 << 16)
        return String(decoding: table ?? [], as: UTF8.self).split(separator: "\n").compactMap { line in
            let columns = line.split(separator: "\t")
            return columns.dropFirst().first == "00000000" ? columns.first : nil
        }
    }
}
