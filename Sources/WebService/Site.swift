import Basics
import Glibc
import Pairing
import WebServer

/// The names and addresses that the web server goes by.
struct Site: Sendable {
    let bound: Endpoint
    let udpPort: UInt16
    let givenName: String?
    /// The host name's first label.
    let machine: String?

    init(bound: Endpoint, udpPort: UInt16, givenName: String?) {
        self.bound = bound
        self.udpPort = udpPort
        self.givenName = givenName
        var name = [UInt8](repeating: 0, count: 256)
        gethostname(&name, name.count - 1)
        let label = name.prefix { $0 != 0 && $0 != UInt8(ascii: ".") }
        machine = WebOptions.hostName(String(decoding: label, as: UTF8.self))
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

    var whereabouts: Whereabouts {
        Whereabouts(address: linkAddress, name: names[0], webPort: bound.port, udpPort: udpPort)
    }

    /// Any address will do: DNS rebinding needs a name, and a forwarded port has an address that is not ours.
    func answers(to name: String) -> Bool {
        IPAddress(name) != nil || names.contains(name) || name == machine
    }
}
