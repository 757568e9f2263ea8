import Basics
import CAvahi
import Glibc
import Posix

/// The thread behind a `Browser`: it follows the services that come and go, and resolves each.
final class Search {
    /// With two resolvers each, this stays within the 1024 objects that the daemon grants a client.
    private static let sightingLimit = 500
    /// A host that has just started is heard over IPv4 and IPv6 at different moments. Whoever connects at the first
    /// address should get the IPv4 one too, which is often the only one that --allow admits.
    private static let gatheringTime: Seconds = 1

    /// Avahi reports a service once for each interface and IP version that it was heard on.
    private struct Sighting: Hashable {
        let name: String
        let interface: AvahiIfIndex
        let transport: AvahiProtocol
    }

    private struct Answer {
        let endpoint: Endpoint
        let details: Details
        /// When it may be reported even without an IPv4 address beside it.
        let due: Seconds
    }

    private let daemon: AvahiDaemon
    private var resolvers: [Sighting: [OpaquePointer]] = [:]
    private var answers: [OpaquePointer: Answer] = [:]
    private var hasHeardAll = false
    private var hasFailed = false

    static func run(until end: Descriptor, report: (Result<Browser.Findings, Outage>) -> Void) {
        do {
            try Search(AvahiDaemon(awaitsDaemon: false, interruption: end)).follow { report(.success($0)) }
        } catch {
            report(.failure(error))
        }
    }

    private init(_ daemon: AvahiDaemon) { self.daemon = daemon }

    private var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

    private func follow(report: (Browser.Findings) -> Void) throws(Outage) {
        let browser = daemon.avahi.service_browser_new(
            daemon.client, AvahiIfIndex(AVAHI_IF_UNSPEC), AvahiProtocol(AVAHI_PROTO_UNSPEC),
            AnnouncedHost.type,
            nil,
            AvahiLookupFlags(0),
            { _, interface, transport, event, name, _, _, _, context in
                let name = name.map { String(cString: $0) } ?? ""
                owner(context, as: Search.self)
                    .note(event, of: Sighting(name: name, interface: interface, transport: transport))
            }, context)
        guard browser != nil else { throw daemon.lastError }
        var reported: Browser.Findings?
        var nextDue: Seconds?
        repeat {
            let now = uptime()
            nextDue = answers.values.map(\.due).filter { $0 > now }.min()
            let current = findings(at: now)
            if current != reported { report(current) }
            reported = current
        } while daemon.step(until: nextDue) && !hasFailed
        if !daemon.isInterrupted { throw daemon.lastError }
    }

    private func note(_ event: AvahiBrowserEvent, of sighting: Sighting) {
        switch event {
        case AVAHI_BROWSER_NEW where resolvers[sighting] == nil && resolvers.count < Self.sightingLimit:
            resolvers[sighting] = [AVAHI_PROTO_INET, AVAHI_PROTO_INET6].compactMap {
                resolve(sighting, family: AvahiProtocol($0))
            }
        case AVAHI_BROWSER_REMOVE:
            for resolver in resolvers.removeValue(forKey: sighting) ?? [] {
                answers[resolver] = nil
                _ = daemon.avahi.service_resolver_free(resolver)
            }
        case AVAHI_BROWSER_ALL_FOR_NOW: hasHeardAll = true
        case AVAHI_BROWSER_FAILURE: hasFailed = true
        default: break
        }
    }

    /// A resolver yields one address, and lives on to yield the next when that changes.
    private func resolve(_ sighting: Sighting, family: AvahiProtocol) -> OpaquePointer? {
        daemon.avahi.service_resolver_new(
            daemon.client, sighting.interface, sighting.transport, sighting.name, AnnouncedHost.type, nil,
            family,
            AvahiLookupFlags(0),
            { resolver, interface, _, _, _, _, _, _, address, port, text, _, context in
                let search = owner(context, as: Search.self)
                search.answers[resolver!] = address.map {
                    Answer(
                        endpoint: Endpoint($0.pointee, port: port, on: interface),
                        details: search.details(text), due: uptime() + Search.gatheringTime)
                }
            }, context)
    }

    private func details(_ list: UnsafeMutablePointer<AvahiStringList>?) -> Details {
        let avahi = daemon.avahi
        let entries = (list.map { Array(sequence(first: $0, next: \.pointee.next)) } ?? []).map {
            Array(
                UnsafeBufferPointer(
                    start: avahi.string_list_get_text($0), count: avahi.string_list_get_size($0)))
        }
        return Details(entries: entries)
    }

    private func findings(at now: Seconds) -> Browser.Findings {
        let services = Dictionary(grouping: resolvers, by: \.key.name).map { name, sightings in
            let heard: [Answer] = sightings.flatMap(\.value).compactMap { answers[$0] }
            let found = heard.contains { $0.endpoint.address.isIPv4 || $0.due <= now } ? heard : []
            return AnnouncedHost(
                name: name, endpoints: Set(found.map(\.endpoint)).sorted { $0.rank < $1.rank },
                details: found.min { $0.endpoint.rank < $1.endpoint.rank }?.details ?? Details(entries: []))
        }
        return Browser.Findings(
            services: services.sorted { $0.name < $1.name },
            isSettled: hasHeardAll && services.allSatisfy { !$0.endpoints.isEmpty })
    }
}

extension Endpoint {
    private static let scopedNetwork = Network("fe80::/10")!

    fileprivate init(_ found: AvahiAddress, port: UInt16, on interface: AvahiIfIndex) {
        let address = withUnsafeBytes(of: found.data) {
            found.proto == AVAHI_PROTO_INET
                ? IPAddress($0.loadUnaligned(as: in_addr.self))
                : IPAddress($0.loadUnaligned(as: in6_addr.self))
        }
        self.init(
            address, port: port, scope: Self.scopedNetwork.contains(address) ? UInt32(clamping: interface) : 0
        )
    }

    /// Link-local addresses are numerically above the routed ones, so they come last.
    fileprivate var rank: (Int, UInt128, UInt32, UInt16) {
        (address.isIPv4 ? 0 : 1, address.bits, scope, port)
    }
}
