import Access
import AdminSocket
import Basics
import Posix
import Relays
import Store

extension RelayFacts {
    /// Asks every bricklet at once, so that many dead ones take no longer than one.
    static func probe(_ relays: [SavedRelay]?) throws -> [RelayFacts]? {
        guard let relays else { return nil }
        let bricklets = Dictionary(grouping: relays) { [$0.host, "\($0.port)", $0.uid, $0.secret] }
        let probes = try bricklets.values.map { channels in
            try BackgroundProbe(within: RelayCheckup.timeLimit + 1) {
                var peerFilter = PeerFilter(isPublic: false)
                return RelayCheckup.of(channels: channels) { peerFilter.contains($0, at: uptime()) }
            }
        }
        let results = probes.compactMap { $0.wait() }
        let late = Failure(.unreachable, "It did not answer in time. Check the daemon and the network.")
        return relays.map { relay in
            let address = Address(
                host: relay.host, port: relay.port, uid: relay.uid, channel: relay.channel, ms: relay.ms,
                cooldownMs: relay.cooldownMs)
            let checkup = results.compactMap { $0[relay.name] }.first ?? .failed(late)
            return RelayFacts(name: relay.name, address: address, state: State(checkup))
        }
    }

    /// For a host whose database we may not read: what its own connections tell.
    static func askHost() -> [RelayFacts]? {
        let entries: [RelayEntry]? = try? AdminConnection.toExamine()?.call("relay.list")
        return entries?.map { entry in
            let (host, port) = (entry.host ?? "", entry.port ?? 0)
            let address = Address(
                host: host, port: port, uid: entry.uid ?? "", channel: entry.channel ?? 0, ms: entry.ms,
                cooldownMs: entry.cooldownMs ?? 0)
            let failed = entry.failure.map { State(RelayCheckup($0, host: host, port: port)) }
            return RelayFacts(
                name: entry.name, address: address,
                state: failed ?? (entry.state == "ready" ? .ready : .unknown))
        }
    }
}

extension RelayFacts.State {
    fileprivate init(_ checkup: RelayCheckup) {
        switch checkup {
        case .ready: self = .ready
        case .heldClosed: self = .heldClosed
        case .secretUnwanted: self = .secretUnwanted
        case .notContacted: self = .outside
        case .failed(let failure): self = .failed(failure)
        }
    }
}
