import Access
import Basics
import Daemon
import EventLoop
import Glibc
import HTTP
import Posix
import Web

extension PortFacts {
    /// Binds the port as the host would, and lets it go at once.
    init(probing port: Port, in situation: Situation) {
        if situation.running?.ports.contains(port) == true {
            self.init(port, .ours)
            return
        }
        var endpoint = situation.setup.udp
        endpoint.port = port.number
        do {
            switch port.transport {
            case .udp: _ = try DatagramSocket(binding: endpoint)
            case .tcp: _ = try Listener(on: endpoint)
            }
            self.init(port, .free)
        } catch {
            let isTaken = strstr(error.message, Errno(EADDRINUSE).description) != nil
            self.init(port, isTaken ? .taken : .refused(error))
        }
    }
}

extension LinkFacts {
    init(for setup: Setup) {
        let place = HostAddress(udp: setup.udp, name: setup.name)
        let holder = Interface.all().first { $0.address == place.address }.map {
            // An address's label, such as eth0:1, is not what firewalls match.
            Holder(
                name: String($0.name.prefix { $0 != ":" }), network: $0.network, hasCarrier: $0.hasCarrier,
                isVirtual: $0.isVirtual)
        }
        self.init(
            address: place.address, name: place.name, holder: holder, isLinkLocal: place.address.isLinkLocal)
    }
}
