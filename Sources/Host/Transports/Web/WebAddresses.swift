import Access
import Basics
import Posix

/// The names and addresses that the web server goes by.
struct WebAddresses: Sendable {
    let bound: Endpoint
    let udpPort: UInt16
    let givenName: String?
    /// The host name's first label.
    let machine: String?

    init(bound: Endpoint, udpPort: UInt16, givenName: String?) {
        self.bound = bound
        self.udpPort = udpPort
        self.givenName = givenName
        machine = WebOptions.hostName(machineName())
    }

    /// The best first.
    var names: [String] { [givenName, machine.map { $0 + ".local" }, "localhost"].compactMap { $0 } }

    var linkAddress: IPAddress {
        bound.address.isUnspecified ? Interface.bestAddress(onlyIPv4: bound.address.isIPv4) : bound.address
    }

    var addresses: [IPAddress] {
        guard bound.address.isUnspecified else { return [bound.address] }
        return [linkAddress] + Interface.all().map(\.address).filter { $0.isIPv4 || !$0.isLinkLocal }
    }

    var hostAddress: HostAddress {
        HostAddress(
            address: linkAddress, among: addresses, name: names[0], webPort: bound.port, udpPort: udpPort)
    }

    /// Any address will do: DNS rebinding needs a name, and a forwarded port has an address that is not ours.
    func answers(to name: String) -> Bool {
        IPAddress(name) != nil || names.contains(name) || name == machine
    }
}

extension HostAddress {
    /// For a host without a web server, whose links only native clients can use.
    package init(udp: Endpoint, name: String?) {
        let site = WebAddresses(bound: udp, udpPort: udp.port, givenName: name.flatMap(WebOptions.hostName))
        self.init(
            address: site.linkAddress, among: site.addresses, name: site.names[0], webPort: nil,
            udpPort: udp.port)
    }
}
