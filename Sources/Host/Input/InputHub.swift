import Basics
import EventLoop
import Motion
import Posix
import Sessions
import Wire

/// The hot path: feeds packets to the sessions, and writes the reports that come out. It belongs to the loop.
package final class InputHub: @unchecked Sendable {
    package let socket: DatagramSocket
    /// Told of each new connection or session and each dropped datagram, so that a good packet pays nothing.
    package let arrivals = Arrivals()
    /// Called when a session opens or ends, or settings change.
    package var onChange: () -> Void = {}
    /// Called for each fresh press of a control that runs a command.
    package var onCommand: (OutputState.CommandPress) -> Void = { _ in }
    /// Called for each seat that a packet or an ending has changed, after its events are written.
    @exclusivity(unchecked) package var onSeat: ((Seat, Seconds) -> Void)?
    /// Gets the datagrams that start like a DTLS record. It returns false for junk.
    @exclusivity(unchecked) package var secureDatagrams:
        ((UnsafeRawBufferPointer, Endpoint, Seconds) -> Bool)?

    // One thread uses these, and no callback reaches back into them, so the run-time checks are only cost.
    @exclusivity(unchecked) private var sessions: SessionTable
    @exclusivity(unchecked) private var packets = 0
    private var sessionLog: SessionLog
    private let output: EventOutput
    private let workers: Workers
    private var silenceTimer: Watcher!
    private let pong = ClassicPacket.pong.bytes
    private let started = uptime()

    package init(
        _ sessions: SessionTable, output choice: OutputChoice, socket: DatagramSocket, busyPoll: Bool,
        loop: Loop,
        workers: Workers, log: Log
    ) throws {
        self.socket = socket
        self.workers = workers
        self.sessions = sessions
        output = try EventOutput(
            choice, withPointer: sessions.settings(for: nil).mode == .pointer, loop: loop, log: log)
        sessionLog = SessionLog(log: log)
        silenceTimer = Watcher(on: loop) { [unowned self] in expireSessions() }
        try socket.serve(on: loop, busyPoll: busyPoll, context: Unmanaged.passUnretained(self).toOpaque()) {
            context, bytes, length, peer, now in
            Unmanaged<InputHub>.fromOpaque(context!)._withUnsafeGuaranteedRef {
                $0.receive(
                    datagram: UnsafeRawBufferPointer(start: bytes, count: length),
                    from: Endpoint(peer!.pointee), at: now)
            }
        }
    }

    package var outputSummary: String { output.summary }
    package var injects: Bool { output.injects }
    package var hasSessions: Bool { !sessions.all.isEmpty }

    /// The host's defaults.
    package var settings: MotionSettings {
        get { sessions.settings }
        set { reconfigure { $0.settings = newValue } }
    }

    /// A change releases whatever was held on the layouts that it replaces.
    package var layouts: Layouts {
        get { sessions.layouts }
        set { reconfigure { $0.layouts = newValue } }
    }

    /// What is in effect for a paired device, or for nil a classic client.
    package func settings(for device: Int?) -> MotionSettings { sessions.settings(for: device) }

    /// Writes the frame's events, then puts the acknowledgement into `reply`. Returns its size, or 0 for none.
    package func receive(
        frame: UnsafeRawBufferPointer, from sender: Sender, reply: UnsafeMutableRawBufferPointer
    ) -> Int {
        let now = uptime()
        let outcome = sessions.receive(frame: frame, from: sender, at: now)
        deliver(at: now)
        packets += 1
        if let drop = outcome.drop { sessionLog.record(drop, from: sender, at: now) }
        guard var acknowledgement = outcome.acknowledgement else { return 0 }
        if acknowledgement.gamepad != 0 {
            let level = output.rumble(ofGamepad: acknowledgement.gamepad, at: now)
            (acknowledgement.strongRumble, acknowledgement.weakRumble) = (level.strong, level.weak)
        }
        acknowledgement.time = HostTime(seconds: now)
        return acknowledgement.encode(into: reply)
    }

    /// Lets a device send frames, or takes its changed settings.
    package func admit(_ player: DeviceSettings) { reconfigure { $0.admit(player) } }

    package func mark(_ corner: SessionTable.Corner, for device: Int) throws(Failure) -> Calibration? {
        try sessions.mark(corner, for: device)
    }

    /// Ends the device's sessions, and refuses its frames from now on.
    package func dismiss(device: Int) {
        sessions.dismiss(device: device)
        deliver(at: uptime())
    }

    package func connectionClosed(_ connection: Int) {
        sessions.end(.connectionClosed) { $0.sender.connection == connection }
        deliver(at: uptime())
    }

    /// Ends every session. Clients that are still there open new ones.
    package func endSessions() {
        sessions.end(.hostStopped) { _ in true }
        deliver(at: uptime())
    }

    /// Call it once the loop has stopped.
    package func finish() {
        let hadPlayers = hasSessions
        endSessions()
        output.finish(afterReleases: hadPlayers)
    }

    package func status() -> HostStatus {
        let now = uptime()
        let cursor = sessions.output.cursor
        return HostStatus(
            version: Product.version, uptime: (now - started).rounded(), listening: socket.local.description,
            output: output.status, profile: layouts.standard.profile.name, mode: settings(for: nil).mode,
            sensitivity: settings.sensitivity,
            screen: settings.screen.description, packets: packets,
            drops: sessionLog.drops.merging(["overflow": socket.overflows], uniquingKeysWith: +),
            cursor: HostStatus.Point(x: cursor.x, y: cursor.y),
            keys: sessions.output.heldKeys.map(\.description),
            sessions: sessions.all.map { HostStatus.Player($0, in: sessions, at: now) })
    }

    private func receive(datagram bytes: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds) {
        // The record types of DTLS lie above those of the classic protocol, and its version follows.
        if (20...23).contains(bytes.first ?? 0), bytes.count > 1, bytes[1] == 0xfe, let secureDatagrams {
            guard !secureDatagrams(bytes, peer, now) else { return }
            packets += 1
            arrivals.note(peer.address)
            return sessionLog.record(.notAuthentic, from: Sender(.dtls, from: peer), at: now)
        }
        packets += 1
        do {
            let owesPong = try sessions.receive(classic: bytes, from: peer, at: now)
            deliver(at: now)
            if owesPong { pong.withUnsafeBytes { socket.send($0, to: peer, from: socket.destination) } }
        } catch {
            deliver(at: now)
            arrivals.note(peer.address)
            sessionLog.record(error, from: Sender(.classic, from: peer), at: now)
        }
    }

    private func deliver(at now: Seconds) {
        for index in 0..<sessions.output.reports.count {
            output.write(sessions.output.reports[index], at: now)
        }
        if !sessions.output.reports.isEmpty { output.giveWay(at: now) }
        sessions.output.clearReports()
        if sessions.output.changedSeats != 0 { shareSeats(at: now) }
        if !sessions.notices.isEmpty { announceNotices(at: now) }
        if !sessions.output.commandPresses.isEmpty { runCommands() }
    }

    // What few packets need stays out of line: the hot path's time goes into fetching its own instructions.
    @inline(never)
    private func runCommands() { exchange(&sessions.output.commandPresses, with: []).forEach(onCommand) }

    @inline(never)
    private func shareSeats(at now: Seconds) {
        let changed = exchange(&sessions.output.changedSeats, with: 0)
        guard let onSeat else { return }
        for seat in 0..<SessionTable.limit where changed >> seat & 1 == 1 {
            onSeat(sessions.output.seats[seat], now)
        }
    }

    private func reconfigure(_ change: (inout SessionTable) -> Void) {
        change(&sessions)
        deliver(at: uptime())
        provideDevices()
        onChange()
    }

    /// Even the pointer is made only when someone wants it, because old games take it for a joystick.
    private func provideDevices() {
        let modes = sessions.all.map(\.settings.mode) + [settings(for: nil).mode]
        let gamepads = sessions.all.compactMap(\.gamepad).sorted().map(Device.gamepad)
        output.provide((modes.contains(.pointer) ? [.pointer] : []) + gamepads, using: workers) {
            [self] made in
            if case .gamepad(let number) = made { sessions.output.restate(gamepad: number) }
            deliver(at: uptime())
            provideDevices()
        }
    }

    @inline(never)
    private func announceNotices(at now: Seconds) {
        for notice in exchange(&sessions.notices, with: []) { sessionLog.announce(notice, at: now) }
        for session in sessions.all { arrivals.note(session.sender.endpoint.address) }
        armSilenceTimer(at: now)
        provideDevices()
        onChange()
    }

    /// Packets only move deadlines later, so they leave the timer alone: it fires early, and is set again.
    private func armSilenceTimer(at now: Seconds) {
        if let deadline = sessions.nextDeadline {
            silenceTimer.watch(timeout: deadline - now)
        } else {
            silenceTimer.stop()
        }
    }

    private func expireSessions() {
        let now = uptime()
        sessions.expire(at: now)
        deliver(at: now)
        armSilenceTimer(at: now)
    }
}
