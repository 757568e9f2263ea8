import Basics
import Commands

package struct PairArguments: Codable, Sendable {
    let rights: [String]?
    /// In seconds.
    let lasts: Int?
    let device: String?

    package init(rights: [String]?, lasts: Int?, device: String?) {
        (self.rights, self.lasts, self.device) = (rights, lasts, device)
    }
}

private struct Spare: Encodable {
    let url: String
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
                "pair", right: .admin, summary: "Open a link that pairs a device",
                takes: ["[rights]", "[lasts]", "[device]"],
                returnsSecret: true
            ) {
                (arguments: PairArguments, caller) in
                let offer = try self.offer(as: arguments, at: place())
                let whose = offer.device.map { " for device \($0)" } ?? ""
                self.host?.log.write(
                    "Opened a pairing link\(whose) with \(offer.rights.names)\(caller.attribution).")
                return offer
            },
            Command(
                "device.spare", right: nil,
                summary: "A link that moves the calling browser to the host's name",
                returnsSecret: true
            ) {
                (_: Empty, caller) in
                let secret = try self.makeSpare(for: caller.id)
                return Spare(
                    url: try place().link(secret, granting: caller.rights, for: .device, byName: true))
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
                let invitation = self.invite([.admin], for: self.dashboard(for: caller))
                self.host?.log.write("Opened a link to the dashboard\(caller.attribution).")
                return DashboardOffer(
                    url: place.link(for: invitation), nameUrl: place.link(for: invitation, byName: true),
                    expiresIn: invitation.lifetime)
            },
        ]
    }

    package func offer(_ rights: Set<Right>, for term: Term? = nil, at place: HostAddress) throws(Failure)
        -> PairingOffer
    {
        let invitation = invite(rights, term: term, for: .device)
        let left = stranded(at: place).filter { !invitation.grants.cover($0.grants) }
        return try PairingOffer(invitation, term: term, stranded: left.map(StrandedDevice.init), at: place)
    }

    private func offer(as given: PairArguments, at place: HostAddress) throws -> PairingOffer {
        guard let id = given.device else {
            let term = given.lasts.flatMap(Term.init(seconds:))
            if let seconds = given.lasts, term == nil {
                throw Failure(
                    .badArguments, "'lasts' takes seconds, from 1 to those of 366 days, not \(seconds).")
            }
            return try offer(given.rights.map(Set.init(named:)) ?? [.control], for: term, at: place)
        }
        guard given.rights == nil, given.lasts == nil else {
            throw Failure(.badArguments, "A device that is paired again keeps its rights, so give no others.")
        }
        let heir = try device(spelt: id)
        guard heir.keyHash != nil, heir.purpose == .device else {
            throw Failure(
                .badArguments, "\(heir.title) is no phone's browser, so its key holds at any address.")
        }
        return try PairingOffer(
            invite(heir.rights, heir: heir.id, for: .device), term: nil, stranded: [], at: place)
    }

    /// A dashboard that opens another passes its own sponsor on.
    private func dashboard(for caller: Caller) -> Invitation.Purpose {
        let own = device(caller.id)?.purpose ?? .device
        return own == .device ? .dashboard(sponsor: caller.id) : own
    }
}
