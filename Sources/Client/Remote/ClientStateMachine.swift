import Avahi
import Basics
import Connections
import Posix
import Wire

/// The client's states, and what each one runs. It reads no clock: the owner calls `advance` whenever one of
/// the sockets is readable, the deadline has come or a route is found.
final class ClientStateMachine {
    typealias State = RemoteControl.State
    /// How long a chosen host may take to announce an address.
    static let addressPatience: Seconds = 3

    /// Replacing it stops what ran before.
    private enum Activity {
        case none
        case browsing(any HostBrowser, isSettled: Bool)
        case awaitingAddress(any HostBrowser, name: String, until: Seconds)
        case routing(Monitor<Result<Route, Failure>?>)
        case open(any HostConnection, Route, isSecure: Bool)
    }

    private(set) var state = State.menu { didSet { if state != oldValue { onChange(state) } } }
    /// Keys that a host has just taken, for the owner to save.
    var unsaved: [(acceptance: Acceptance, route: Route)] = []

    private let io: any ClientIO
    private let onChange: (State) -> Void
    private var activity = Activity.none
    /// Connections that were left, and are saying goodbye.
    private var departing: [any HostConnection] = []
    private var isAccepted = false
    /// The present input, for a connection that is yet to be made.
    private var reading: SensorReading?
    private var held: [ClassicButton] = []

    init(in io: any ClientIO, onChange: @escaping (State) -> Void) {
        self.io = io
        self.onChange = onChange
    }

    var connection: (any HostConnection)? {
        if case .open(let connection, _, _) = activity { connection } else { nil }
    }
    var isDeparting: Bool { !departing.isEmpty }
    var isIdle: Bool { if case .none = activity { departing.isEmpty && unsaved.isEmpty } else { false } }

    var sockets: [Int32] {
        let own: [Int32] =
            switch activity {
            case .browsing(let browser, _), .awaitingAddress(let browser, _, _): browser.sockets
            case .open(let connection, _, _): connection.sockets
            case .none, .routing: []
            }
        return own + departing.flatMap(\.sockets)
    }

    var deadline: Seconds {
        let own: Seconds =
            switch activity {
            case .browsing(let browser, isSettled: false): browser.deadline
            case .awaitingAddress(_, _, let end): end
            case .open(let connection, _, _): connection.deadline
            case .none, .routing, .browsing: .infinity
            }
        return departing.map(\.deadline).reduce(own, min)
    }

    func browse(at now: Seconds) {
        stop(at: now)
        state = .browsing
        do { activity = .browsing(try io.browse(), isSettled: false) } catch { giveUp(error) }
    }

    func select(_ host: RemoteControl.Host, at now: Seconds) {
        guard case .selecting = state, case .browsing(let browser, _) = activity else { return }
        choose(host, from: browser, at: now)
    }

    func connect(to host: HostAndPort, link: PairingLink?, at now: Seconds) {
        stop(at: now)
        state = .resolving(RemoteControl.Host(name: "\(host)"))
        findRoute(to: .named(host, link: link))
    }

    func leave(for next: State = .menu, at now: Seconds) {
        stop(at: now)
        state = next
    }

    func move(_ reading: SensorReading, at now: Seconds) {
        self.reading = reading
        connection?.move(reading, at: now)
    }

    func set(_ button: ClassicButton, isDown: Bool, at now: Seconds) {
        guard held.contains(button) != isDown else { return }
        held = held.filter { $0 != button } + (isDown ? [button] : [])
        connection?.set(button, isDown: isDown, at: now)
    }

    func advance(at now: Seconds) {
        for connection in departing { connection.advance(at: now) }
        departing.removeAll { $0.status.isFinal }
        do {
            switch activity {
            case .none: break
            case .browsing(let browser, _): try review(browser, at: now)
            case .awaitingAddress(let browser, let name, let end):
                try takeAddress(of: name, from: browser, isLate: now >= end)
            case .routing(let result):
                guard let route = try result.update({ $0 })?.get() else { break }
                follow(route, isSecure: !route.credentials.isEmpty, at: now)
            case .open(let connection, let route, let isSecure):
                watch(connection, along: route, isSecure, at: now)
            }
        } catch {
            giveUp(error)
        }
    }

    private func review(_ browser: any HostBrowser, at now: Seconds) throws(Failure) {
        let found = try browser.findings()
        guard found.isSettled || state != .browsing else { return }
        activity = .browsing(browser, isSettled: true)
        let hosts = found.services.map { RemoteControl.Host(name: $0.name) }
        // A list that shrinks to one stays a list: the user may have been about to choose the other.
        if hosts.count == 1, state == .browsing { return choose(hosts[0], from: browser, at: now) }
        state = hosts.isEmpty ? .browsing : .selecting(hosts)
    }

    private func choose(_ host: RemoteControl.Host, from browser: any HostBrowser, at now: Seconds) {
        activity = .awaitingAddress(browser, name: host.name, until: now + Self.addressPatience)
        state = .resolving(host)
        advance(at: now)
    }

    private func takeAddress(of name: String, from browser: any HostBrowser, isLate: Bool) throws(Failure) {
        let service = try browser.findings().services.first { $0.name == name }
        if let service, !service.endpoints.isEmpty { return findRoute(to: .announced(service)) }
        guard service == nil || isLate else { return }
        throw Failure(.unreachable, "The host \(name.quoted) announces no address. Check that it still runs.")
    }

    private func findRoute(to target: Target) {
        let result = Monitor<Result<Route, Failure>?>(nil)
        activity = .routing(result)
        io.findRoute(to: target) { found in result.update { $0 = found } }
    }

    private func follow(_ route: Route, isSecure: Bool, at now: Seconds) {
        let connection = io.connect(along: route, isSecure: isSecure, at: now)
        if let reading { connection.move(reading, at: now) }
        for button in held { connection.set(button, isDown: true, at: now) }
        (activity, isAccepted) = (.open(connection, route, isSecure: isSecure), false)
        watch(connection, along: route, isSecure, at: now)
    }

    private func watch(
        _ connection: any HostConnection, along route: Route, _ isSecure: Bool, at now: Seconds
    ) {
        connection.advance(at: now)
        if let acceptance = connection.acceptance, !exchange(&isAccepted, with: true) {
            unsaved.append((acceptance, route))
        }
        switch connection.status {
        case .connecting(let host): state = .connecting(address: "\(host)")
        case .connected(let host):
            state = .connected(RemoteControl.Connection(address: "\(host)", isSecure: isSecure))
        case .interrupted: state = .timeout(isRetrying: true)
        case .closed: leave(at: now)
        case .failed where isSecure && route.allowsClassic && !isAccepted:
            follow(route, isSecure: false, at: now)
        case .failed(let failure) where failure.code != .unreachable:
            leave(for: .disconnected(RemoteControl.Problem(failure: failure)), at: now)
        case .failed(let failure):
            if case .connected = state {
                leave(for: .timeout(isRetrying: false), at: now)
            } else {
                giveUp(failure)
            }
        }
    }

    private func giveUp(_ failure: Failure) {
        activity = .none
        state = .noService(RemoteControl.Problem(failure: failure))
    }

    /// An attitude from before would become the next session's centre, and throw its view.
    private func stop(at now: Seconds) {
        if let connection {
            connection.leave(at: now)
            if !connection.status.isFinal { departing.append(connection) }
        }
        (activity, reading, held) = (.none, nil, [])
    }
}
