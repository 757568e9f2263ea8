import Basics
import Connections
import Posix
import Store
import Wire

@testable import Avahi
@testable import Remote

let desk = Endpoint(IPAddress("192.0.2.1")!, port: 1)
let deskByIPv6 = Endpoint(IPAddress("2001:db8::1")!, port: 1)
let secret = String(repeating: "5e", count: 16)

extension RemoteControl.State {
    /// The case, without its details.
    var name: String { String("\(self)".prefix { $0 != "(" }) }
}

/// A connection that does what the test says, and touches no network.
final class ScriptedConnection: HostConnection {
    let isSecure: Bool
    var status = ConnectionStatus.connecting(desk)
    var acceptance: Acceptance?
    var calls: [String] = []
    let sockets: [Int32] = [7]
    let deadline = Seconds.infinity
    let roundTrip: Seconds? = nil
    var acknowledgement: Acknowledgement?
    let isSettled = true

    init(isSecure: Bool) { self.isSecure = isSecure }

    func advance(at _: Seconds) {}
    func move(_ reading: SensorReading, at _: Seconds) { calls.append("yaw \(reading.attitude.yaw)") }
    func set(_ button: ClassicButton, isDown: Bool, at _: Seconds) {
        calls.append("\(isDown ? "+" : "-")\(button.letter)")
    }
    func recentre(at _: Seconds) {}
    func askForReceipt(at _: Seconds) {}
    func leave(at _: Seconds) { calls.append("goodbye") }
}

final class PuppetBrowser: HostBrowser {
    var result = Result<Browser.Findings, Failure>.success(Browser.Findings())
    let sockets: [Int32] = [8]
    let deadline: Seconds = 3

    func findings() throws(Failure) -> Browser.Findings { try result.get() }
}

/// A state machine keeps its I/O, and the stage keeps the state machine.
private struct Unowned: ClientIO {
    unowned let stage: Stage

    func browse() throws(Failure) -> any HostBrowser { try stage.browse() }

    func findRoute(to target: Target, finish: @escaping @Sendable (Result<Route, Failure>) -> Void) {
        stage.findRoute(to: target, finish: finish)
    }

    func connect(along route: Route, isSecure: Bool, at now: Seconds) -> any HostConnection {
        stage.connect(along: route, isSecure: isSecure, at: now)
    }
}

/// A state machine whose I/O and clock are the test's.
final class Stage: ClientIO {
    private(set) var client: ClientStateMachine!
    private(set) var states: [RemoteControl.State] = []
    private(set) weak var browser: PuppetBrowser?
    private(set) var connections: [ScriptedConnection] = []
    private(set) var targets: [Target] = []
    var browserFailure: Failure?
    var now: Seconds = 0
    private var finishRoute: (Result<Route, Failure>) -> Void = { _ in }

    init() { client = ClientStateMachine(in: Unowned(stage: self)) { [unowned self] in states.append($0) } }

    var names: [String] { states.map(\.name) }

    func browse() throws(Failure) -> any HostBrowser {
        if let browserFailure { throw browserFailure }
        let made = PuppetBrowser()
        browser = made
        return made
    }

    func findRoute(to target: Target, finish: @escaping @Sendable (Result<Route, Failure>) -> Void) {
        targets.append(target)
        finishRoute = finish
    }

    func connect(along _: Route, isSecure: Bool, at _: Seconds) -> any HostConnection {
        connections.append(ScriptedConnection(isSecure: isSecure))
        return connections[connections.count - 1]
    }

    func announce(_ names: String..., at endpoints: [Endpoint] = [desk], isSettled: Bool = true) {
        var findings = Browser.Findings()
        findings.services = names.map {
            AnnouncedHost(name: $0, endpoints: endpoints, details: Details(name: $0))
        }
        findings.isSettled = isSettled
        browser?.result = .success(findings)
        client.advance(at: now)
    }

    func connect() { client.connect(to: HostAndPort(host: "desk", port: 1), link: nil, at: now) }

    /// Finishes the look-up with a client that has paired at this address, if any.
    func resolve(pairedAt place: String? = "\(desk)") {
        let known = place.map { [KnownHost(link: "link:1", key: [1], address: $0)] } ?? []
        resolve(.success(Route(to: [desk, deskByIPv6], named: "desk", link: nil, known: known)))
    }

    func resolve(_ result: Result<Route, Failure>) {
        finishRoute(result)
        client.advance(at: now)
    }

    func connection(becomes statuses: ConnectionStatus...) {
        for status in statuses {
            connections.last?.status = status
            client.advance(at: now)
        }
    }
}
