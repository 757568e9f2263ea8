import Avahi
import Basics
import Connections
import Posix
import Store

/// A search for hosts, which lasts as long as it is kept.
protocol HostBrowser: AnyObject {
    /// Readable when there is news.
    var sockets: [Int32] { get }
    /// By then the findings are settled, or throw.
    var deadline: Seconds { get }
    func findings() throws(Failure) -> Browser.Findings
}

extension Browser: HostBrowser {
    var sockets: [Int32] { [changes.raw] }
}

/// A host as the user has chosen it.
enum Target: Equatable, Sendable {
    case named(HostAndPort, link: PairingLink?)
    case announced(AnnouncedHost)
}

/// All the input and output behind the states, so that tests can stand in for it.
protocol ClientIO {
    func browse() throws(Failure) -> any HostBrowser
    /// Returns at once, and calls `finish` from any thread.
    func findRoute(to target: Target, finish: @escaping @Sendable (Result<Route, Failure>) -> Void)
    func connect(along route: Route, isSecure: Bool, at now: Seconds) -> any HostConnection
}

/// The network, Avahi and the data folder.
struct SystemIO: ClientIO, Sendable {
    private static let lookUpLimit: Seconds = 3

    let deviceName: String?
    /// Nil to remember no pairings.
    let folder: DataFolder?
    let wakeup: Wakeup

    func browse() throws(Failure) -> any HostBrowser { try Browser() }

    func findRoute(to target: Target, finish: @escaping @Sendable (Result<Route, Failure>) -> Void) {
        do {
            try spawnThread(named: "route") {
                finish(Result { try route(to: target) }.mapError(Failure.init(wrapping:)))
                wakeup.signal()
            }
        } catch {
            finish(.failure(Failure(lacking: error)))
        }
    }

    func connect(along route: Route, isSecure: Bool, at now: Seconds) -> any HostConnection {
        isSecure
            ? NativeConnection(route, at: now)
            : ClassicConnection(to: route.addresses, named: route.name, at: now)
    }

    /// It waits for the disk.
    func remember(_ acceptance: Acceptance, of route: Route) throws {
        if let folder { try route.remember(acceptance, in: Database(in: folder)) }
    }

    private func route(to target: Target) throws -> Route {
        let known = try folder.map { try Database(in: $0).knownHosts() } ?? []
        switch target {
        case .named(let host, let link):
            let addresses = try host.resolve(before: uptime() + Self.lookUpLimit)
            return Route(to: addresses, named: "\(host)", link: link, known: known, deviceName: deviceName)
        case .announced(let service):
            // Anyone can announce, so that alone never talks a paired client into the classic protocol.
            let places = service.endpoints.map(\.description)
            let isNative = service.details.protocols["native"] != nil
            return Route(
                to: service.endpoints, named: service.name.quoted, link: nil,
                known: known.filter { isNative || places.contains($0.address) }, deviceName: deviceName)
        }
    }
}

extension Failure {
    init(lacking error: Errno) {
        self.init(.failed, "Cannot start the remote control: \(error). Check this user's limits (ulimit -a).")
    }
}
