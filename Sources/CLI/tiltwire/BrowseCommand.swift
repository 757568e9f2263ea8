import Arguments
import Avahi
import Basics
import Glibc
import Posix

let browseCommand = Subcommand(
    "browse", "List the hosts that announce themselves on the local network", options: [.json],
    examples: ["tiltwire browse", "tiltwire browse --json"]
) { given in
    let hosts = try Browser().settle().map(ListedHost.init)
    if given.has("--json") {
        try Console.result(JSON.text(hosts))
    } else if hosts.isEmpty {
        Console.messages.print(
            "No host was found. One must run on this network, without --no-discovery, beside an Avahi daemon."
        )
    } else {
        try Console.result(table([["NAME", "PORT", "PROTOCOLS", "ADDRESSES"]] + hosts.map(\.row)))
    }
}

private struct ListedHost: Encodable {
    let name: String
    let port: UInt16
    let addresses: [String]
    let protocols: [String: Int]

    init(_ service: AnnouncedHost) {
        name = service.name
        port = service.endpoints[0].port
        // Hosts on two separate networks can have one name.
        addresses = service.endpoints.filter { [port] in $0.port == port }.map(\.scopedAddress)
        protocols = service.details.protocols
    }

    var row: [String] {
        let spoken = protocols.map { "\($0) \($1)" }.sorted().joined(separator: ", ")
        return [name.printable, "\(port)", spoken, addresses.joined(separator: " ").printable]
    }
}

extension Endpoint {
    /// As `--to` takes it: a link-local address comes with its interface.
    fileprivate var scopedAddress: String {
        var name = [CChar](repeating: 0, count: Int(IF_NAMESIZE))
        return name.withUnsafeMutableBufferPointer {
            if_indextoname(scope, $0.baseAddress).map { "\(address)%\(String(cString: $0))" } ?? "\(address)"
        }
    }
}
