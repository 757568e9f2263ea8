import Basics
import Daemon

/// The place that a pairing link would name.
package struct LinkFacts: Sendable {
    /// The interface that has the link's address.
    package struct Holder: Sendable {
        let name: String
        let network: Network
        let hasCarrier: Bool
        let isVirtual: Bool

        package init(name: String, network: Network, hasCarrier: Bool, isVirtual: Bool) {
            (self.name, self.network, self.hasCarrier, self.isVirtual) = (
                name, network, hasCarrier, isVirtual
            )
        }
    }

    package let address: IPAddress
    let name: String
    let holder: Holder?
    let isLinkLocal: Bool

    package init(address: IPAddress, name: String, holder: Holder?, isLinkLocal: Bool) {
        (self.address, self.name, self.holder, self.isLinkLocal) = (address, name, holder, isLinkLocal)
    }

    package func finding(in situation: Situation) -> Finding {
        let setup = situation.setup
        let named = "Links name \(address)"
        let isBound = !setup.udp.address.isUnspecified
        func unreachable(_ reason: String) -> Finding {
            .problem(
                .address, "\(named), \(reason).",
                fix: isBound
                    ? "Start the host without --bind, or with an address on the phone's network. These are here:"
                    : "Connect this machine to the phone's network, and see that it gets an address:",
                run: ["ip -brief address"])
        }
        if address.isLoopback { return unreachable("which only this machine can reach") }
        guard let holder else { return unreachable("which no interface that is up has") }
        let interface = holder.name.printable
        if !holder.hasCarrier { return unreachable("but \(interface) is not connected") }
        if isLinkLocal {
            return unreachable(
                address.isIPv4
                    ? "which \(interface) took because no router gave it one" : "which browsers do not open")
        }
        if holder.isVirtual {
            return .note(
                .address, "\(named) on \(interface), which seems to belong to a VPN or to containers.",
                fix: "If the phone is not on it, connect this machine to the phone's network"
                    + (isBound ? ", and start the host without --bind." : "."))
        }
        let number = setup.webPort ?? setup.port
        let place = number == 0 ? "\(address)" : "https://\(Endpoint(address, port: number))/"
        return .ok(.address, "Links name \(place) on \(interface), for phones on \(holder.network).")
    }
}
