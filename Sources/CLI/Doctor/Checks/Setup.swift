import Basics

/// How a host runs, or would. It is the result of `host.setup`.
package struct Setup: Codable, Sendable {
    package enum Output: String, Codable, Sendable {
        case auto, uinput, preview, file
    }

    package static let serviceFolder = "/var/lib/tiltwire"

    package var dataFolder: String
    package var address = IPAddress.any.description
    /// The interface of a link-local address.
    package var scope: UInt32 = 0
    package var port = Product.defaultPort
    /// Nil if no pages are served.
    package var webPort: UInt16? = Product.defaultPort
    package var name: String?
    /// As the options gave them.
    package var certificateFile: String?
    package var keyFile: String?
    /// What a running host read from those at its start.
    package var certificate: Certificate?
    package var output = Output.auto
    /// Whether a running host has its virtual devices.
    package var injects = false
    package var announces = true

    package init(dataFolder: String) { self.dataFolder = dataFolder }

    package var udp: Endpoint {
        get { Endpoint(IPAddress(address) ?? .any, port: port, scope: scope) }
        set { (address, port, scope) = (newValue.address.description, newValue.port, newValue.scope) }
    }

    package var isService: Bool { dataFolder == Self.serviceFolder }

    /// TCP first, since the pages are what a phone needs.
    package var ports: [Port] { (webPort.map { [Port(.tcp, $0)] } ?? []) + [Port(.udp, port)] }
}

package struct Port: Hashable, Sendable, CustomStringConvertible {
    package enum Transport: String, Sendable {
        case tcp, udp
    }

    package let transport: Transport
    package let number: UInt16

    package init(_ transport: Transport, _ number: UInt16) {
        self.transport = transport
        self.number = number
    }

    package var description: String { "\(transport.rawValue.uppercased()) \(number)" }
}

extension [Port] {
    var listed: String { map(\.description).joined(separator: " and ") }
}
