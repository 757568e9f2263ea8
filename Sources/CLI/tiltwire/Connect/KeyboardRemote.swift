import Basics
import Glibc
import Posix
import Remote

/// Joins the terminal to a `RemoteControl`, until the user quits.
final class KeyboardRemote {
    /// The classic remote's rate. The host turns only while samples come.
    private static let sampleTime: Seconds = 0.02
    /// A figure that changed with every answer could not be read.
    private static let figureTime: Seconds = 0.5

    private enum Ending {
        case quit
        case signal(Int32)
    }

    private let link: String?
    private let address: String?
    private let terminal: Terminal
    private let remote = RemoteControl()
    private var reader = KeyReader()
    private var pad = Pad()
    private var chosen: RemoteControl.Host?
    /// Whether trying again means the search, rather than the host that the command named.
    private var isSearching: Bool
    private var roundTrip: (value: Duration?, until: Seconds) = (nil, 0)
    private var nextSample = Seconds.infinity

    init(link: String?, address: String?) throws {
        self.link = link
        self.address = address
        isSearching = link == nil && address == nil
        terminal = try Terminal()
    }

    /// Quitting from a state that shows a problem ends with that problem.
    func run() throws {
        let changes = try stateChanges()
        terminal.take()
        let outcome = Result { try converse(changes) }
        let last = remote.state
        withdraw()
        if case .signal(let number) = try outcome.get() { exit(128 + number) }
        switch last {
        case .noService(let problem), .disconnected(let problem): throw problem.failure
        case .timeout:
            throw Failure(.unreachable, "The host stopped answering. Check that it runs, and the network.")
        default: break
        }
    }

    /// Readable after each change.
    private func stateChanges() throws -> Descriptor {
        let (reading, writing) = try Descriptor.pipe()
        Task { [states = remote.states] in
            for await _ in states { try? writing.write([0]) }
        }
        return reading
    }

    private func converse(_ changes: Descriptor) throws -> Ending {
        try start()
        while true {
            let state = remote.state
            // No key that could be pressed here helps: it takes a new link.
            if case .disconnected(let problem) = state, problem.kind == .notPaired { throw problem.failure }
            keepUp(with: state, at: uptime())
            draw(state)

            let redraw = terminal.isBehind ? uptime() + Self.figureTime : .infinity
            let ready = waitForAny(
                of: [changes.raw, terminal.signals.descriptor.raw, terminal.keyboard.raw],
                until: min(nextSample, pad.deadline, reader.deadline, redraw))
            if ready.contains(changes.raw) { _ = try changes.read(upTo: 4096) }
            if ready.contains(terminal.signals.descriptor.raw) {
                if let ending = try answer(signal: terminal.signals.next()) { return ending }
                continue
            }
            var typed: [UInt8] = []
            if ready.contains(terminal.keyboard.raw) {
                typed = (try? terminal.keyboard.read(upTo: 256)) ?? []
                // The terminal is gone. Its SIGHUP goes only to the leader of the session.
                if typed.isEmpty { return .signal(SIGHUP) }
            }
            for key in reader.keys(in: typed, at: uptime()) {
                if key == .character("q") || key == .character("\u{4}") { return .quit }
                try answer(key)
            }
        }
    }

    private func start() throws(Failure) {
        do {
            switch (isSearching, link, address) {
            case (false, let link?, _): try remote.connect(link: link, to: address)
            case (false, nil, let address?): try remote.connect(to: address)
            default: remote.browse()
            }
        } catch {
            throw error.failure
        }
    }

    private func withdraw() {
        send(pad.letGo())
        remote.leave()
        remote.waitForGoodbye()
        terminal.giveBack()
    }

    private func keepUp(with state: RemoteControl.State, at now: Seconds) {
        guard case .connected = state else {
            // What was held must not come back by itself with the connection.
            send(pad.letGo())
            (nextSample, roundTrip) = (.infinity, (nil, 0))
            return
        }
        if now >= pad.deadline { send(pad.endTap()) }
        if now >= nextSample || nextSample == .infinity {
            remote.move(pad.sample)
            nextSample = now + Self.sampleTime
        }
        if now >= roundTrip.until || roundTrip.value == nil {
            roundTrip = (remote.roundTrip, now + Self.figureTime)
        }
    }

    private func answer(signal number: Int32) throws(Failure) -> Ending? {
        switch number {
        case SIGWINCH: terminal.forgetPicture()
        case SIGCONT: terminal.reclaim()
        case SIGTSTP:
            let wasInMenu = remote.state == .menu
            withdraw()
            raise(SIGTSTP)
            terminal.take()
            if !wasInMenu { try start() }
        default: return .signal(number)
        }
        return nil
    }

    private func answer(_ key: TerminalKey) throws(Failure) {
        switch (remote.state, key) {
        case (_, .escape):
            send(pad.letGo())
            remote.leave()
        case (.connected, _):
            let before = pad.sample
            let edges = pad.take(key, at: uptime())
            // At once, so that a click lands where the keys before it have aimed.
            if pad.sample != before { remote.move(pad.sample) }
            send(edges)
        case (.selecting(let hosts), _): choose(among: hosts, by: key)
        case (.menu, .enter), (.menu, .character("b")):
            isSearching = key != .enter || !hasDestination
            try start()
        case (.noService, .enter), (.disconnected, .enter), (.timeout(isRetrying: false), .enter): try start()
        default: break
        }
    }

    /// The mark stays on its host, not on its row, while the list changes.
    private func choose(among hosts: [RemoteControl.Host], by key: TerminalKey) {
        let place = chosen.flatMap(hosts.firstIndex) ?? 0
        switch key {
        case .arrow(.up, _): chosen = hosts[max(place - 1, 0)]
        case .arrow(.down, _): chosen = hosts[min(place + 1, hosts.count - 1)]
        case .enter: remote.select(hosts[place])
        case .character(let digit):
            if let number = digit.wholeNumberValue, hosts.indices.contains(number - 1) {
                remote.select(hosts[number - 1])
            }
        default: break
        }
    }

    private var hasDestination: Bool { link != nil || address != nil }

    private func send(_ edges: [Pad.Edge]) {
        for edge in edges { (edge.isDown ? remote.press : remote.release)(edge.button) }
    }

    private func draw(_ state: RemoteControl.State) {
        if case .selecting(let hosts) = state, chosen.map(hosts.contains) != true { chosen = hosts.first }
        terminal.show(
            Picture(
                state: state, pad: pad, roundTrip: roundTrip.value, chosen: chosen,
                hasDestination: hasDestination,
                size: terminal.size
            ).lines)
    }
}
