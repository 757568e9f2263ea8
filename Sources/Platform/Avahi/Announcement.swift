import Basics
import CAvahi
import Glibc
import Posix

/// What a host publishes, and where.
struct Announcement {
    /// The length of a DNS label.
    private static let nameLimit = 63

    let endpoint: Endpoint
    let interface: AvahiIfIndex
    let details: Details
    private let wantedName: String
    private(set) var name: String

    /// Nil if the host is bound to an address that no interface has.
    init?(name: String?, at endpoint: Endpoint) {
        guard let interface = Self.interface(of: endpoint) else { return nil }
        let name = name ?? machineName()
        self.endpoint = endpoint
        self.interface = interface
        details = Details(name: name)
        wantedName = name.cut(toBytes: Self.nameLimit)
        self.name = wantedName
    }

    var transport: AvahiProtocol {
        AvahiProtocol(endpoint.address.isIPv4 ? AVAHI_PROTO_INET : AVAHI_PROTO_UNSPEC)
    }

    /// The machine's own name stands for all its addresses, so a host that is bound to one needs another.
    var ownHostName: String? {
        guard !endpoint.address.isUnspecified else { return nil }
        return "tiltwire-\(String(endpoint.address.description.map { $0.isHexDigit ? $0 : "-" })).local"
    }

    var summary: String {
        let reach = endpoint.address.isLoopback ? "to this machine only" : "on the network"
        let reason = name == wantedName ? "" : ", since \(wantedName.quoted) is taken"
        return "Announced \(reach) as \(name.quoted)\(reason)."
    }

    mutating func takeNextName(from avahi: tw_avahi) {
        guard let next = avahi.alternative_service_name(name) else { return }
        name = String(cString: next)
        avahi.free(next)
    }

    private static func interface(of endpoint: Endpoint) -> AvahiIfIndex? {
        if endpoint.address.isUnspecified { return AvahiIfIndex(AVAHI_IF_UNSPEC) }
        if endpoint.scope != 0 { return AvahiIfIndex(endpoint.scope) }
        var list: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&list) == 0, let list else { return nil }
        defer { freeifaddrs(list) }
        let holder = sequence(first: list, next: \.pointee.ifa_next).map(\.pointee).first { entry in
            endpoint.address.isLoopback
                ? Int(entry.ifa_flags) & IFF_LOOPBACK != 0
                : entry.ifa_addr.flatMap { Endpoint($0) }?.address == endpoint.address
        }
        return holder.map { AvahiIfIndex(if_nametoindex($0.ifa_name)) }
    }
}
