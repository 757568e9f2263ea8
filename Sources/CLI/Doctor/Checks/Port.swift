import AdminSocket
import Daemon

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

extension Setup {
    package static let serviceFolder = SystemService.data.path

    package var isService: Bool { dataFolder == Self.serviceFolder }

    /// TCP first, since the pages are what a phone needs.
    package var ports: [Port] { (webPort.map { [Port(.tcp, $0)] } ?? []) + [Port(.udp, port)] }
}
