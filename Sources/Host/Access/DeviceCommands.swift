import Basics
import Commands
import Posix

private struct PairArguments: Decodable {
    let rights: [String]?
}

private struct DeviceArguments: Decodable {
    let id: String
    let rights: [String]?
}

extension DeviceService {
    package static func commands(on devices: @escaping Provider<DeviceService>) -> [Command] {
        [
            Command(
                "devices.list", right: .admin, summary: "List the paired devices", worksOffline: .onOwnData
            ) {
                (_: Empty, _) in
                try devices().listed
            },
            Command(
                "devices.grant", right: .admin, summary: "Replace a paired device's rights",
                takes: ["id", "rights"], worksOffline: .onOwnData
            ) {
                (arguments: DeviceArguments, caller) in
                try devices().grant(arguments.id, Set(named: arguments.rights ?? []), for: caller)
                return Empty()
            },
            Command(
                "devices.revoke", right: .admin, summary: "Unpair a device, and void the open links",
                takes: ["id"], worksOffline: .onOwnData
            ) {
                (arguments: DeviceArguments, caller) in
                try devices().revoke(arguments.id, for: caller)
                return Empty()
            },
        ]
    }

    /// `place` is asked for each link, since the machine's address can change.
    package func linkCommands(place: @escaping @Sendable () throws -> HostAddress) -> [Command] {
        [
            Command(
                "pair", right: .admin, summary: "Open a link that pairs a device", takes: ["[rights]"],
                returnsSecret: true
            ) {
                (arguments: PairArguments, caller) in
                let offer = try self.offer(arguments.rights.map(Set.init(named:)) ?? [.control], at: place())
                self.host?.log.write("Opened a pairing link with \(offer.rights.names)\(caller.attribution).")
                return offer
            },
            Command("dashboard", right: .admin, summary: "Open a link to the dashboard", returnsSecret: true)
            {
                (_: Empty, caller) in
                let place = try place()
                guard place.webPort != nil else {
                    throw Failure(
                        .failed,
                        "The host was started with --no-web, so it has no dashboard. Restart it without.")
                }
                let invitation = self.invite([.admin], for: self.dashboard(for: caller), at: uptime())
                self.host?.log.write("Opened a link to the dashboard\(caller.attribution).")
                return DashboardOffer(
                    url: place.link(for: invitation), nameUrl: place.link(for: invitation, byName: true),
                    expiresIn: invitation.lifetime)
            },
        ]
    }

    package func offer(_ rights: Set<Right>, at place: HostAddress) throws(Failure) -> PairingOffer {
        try PairingOffer(invite(rights, for: .device, at: uptime()), at: place)
    }

    /// A dashboard that opens another passes its own sponsor on.
    private func dashboard(for caller: Caller) -> Invitation.Purpose {
        let own = device(caller.id)?.purpose ?? .device
        return own == .device ? .dashboard(sponsor: caller.id) : own
    }
}
