import AdminSocket
import Daemon

struct Port: Hashable, Sendable, CustomStringConvertible {
    enum Transport: String, Sendable {
        case tcp, udp
    }

    let transport: Transport
    let number: UInt16

    var description: String { "\(transport.rawValue.uppercased()) \(number)" }
}

extension Setup {
    static let serviceFolder = SystemService.data.path

    var isService: Bool { dataFolder == Self.serviceFolder }

    /// TCP first, since the pages are what a phone needs.
    var ports: [Port] {
        (webPort.map { [Port(transport: .tcp, number: $0)] } ?? []) + [Port(transport: .udp, number: port)]
    }
}
