import Basics
import Controls
import Engine
import Motion
import Posix
import Wire

/// The hot path: feeds packets to the sessions, and writes the reports that come out. It belongs to the loop.
package final class InputHub: @unchecked Sendable {
    package struct Options: Sendable {
        package var classicNetworks: [Network]
        package var output: OutputChoice
        package var settings: MotionSettings
        package var busyPoll: Bool

        package init(
            classicNetworks: [Network], output: OutputChoice, settings: MotionSettings, busyPoll: Bool
        ) {
            self.classicNetworks = classicNetworks
            self.output = output
            self.settings = settings
            self.busyPoll = busyPoll
        }
    }

    package let socket: DatagramSocket
    /// Called when a session opens or ends, or settings change.
    package var onChange: () -> Void = {}
    /// Gets the datagrams that start like a DTLS record. It returns false for junk.
    @exclusivity(unchecked) package var secureDatagrams:
        ((UnsafeRawBufferPointer, Endpoint, Seconds) -> Bool)?

    // One thread uses these, and no callback reaches back into them, so the run-time checks are only cost.
    @exclusivity(unchecked) private var sessions: Sessions
    @exclusivity(unchecked) private var packets = 0
    private var announcer: Announcer
    private let output: EventOutput
    private let workers: Workers
    private var silenceTimer: Watcher!
    private let pong = ClassicPacket.pong.bytes
    private let started = uptime()

    package init(_ options: Options, socket: DatagramSocket, loop: Loop, workers: Workers, log: Log) throws {
        self.socket = socket
        self.workers = workers
        output = try EventOutput(
            options.output, withPointer: options.settings.mode == .pointer, loop: loop, log: log)
        sessions = Sessions(
            settings: options.settings, allowing: options.classicNetworks, seed: .random(in: 0...(.max)))
        announcer = Announcer(log: log)
        silenceTimer = Watcher(on: loop) { [unowned self] in expireSessions() }
        try socket.serve(on: loop, busyPoll: options.busyPoll) { [unowned(unsafe) self] bytes, peer, now in
            // The record types of DTLS lie above those of the classic protocol.
            if (20...23).contains(bytes.first ?? 0), secureDatagrams?(bytes, peer, now) == true { return }
            receive(classic: bytes, from: peer, at: now)
        }
    }

    package var outputSummary: String { output.summary }
    package var profile: Profile { sessions.profile }
    package var hasSessions: Bool { !sessions.all.isEmpty }

    /// The host's defaults.
    package var settings: MotionSettings {
        get { sessions.settings }
        set {
            sessions.settings = newValue
            onChange()
        }
    }

    /// What is in effect for a paired device.
    package func settings(for device: Int) -> MotionSettings { sessions.settings(for: device) }

    /// Writes the frame's events, then puts the acknowledgement into `reply`. Returns its size, or 0 for none.
    package func receive(
        frame: UnsafeRawBufferPointer, from sender: Sender, reply: UnsafeMutableRawBufferPointer
    ) -> Int {
        let now = uptime()
        let outcome = sessions.receive(frame: frame, from: sender, at: now)
        deliver(at: now)
        packets += 1
        if let drop = outcome.drop { announcer.record(drop, from: sender, at: now) }
        guard let acknowledgement = outcome.acknowledgement else { return 0 }
        acknowledgement.encode(into: reply)
        return Acknowledgement.size
    }

    /// Lets a device send frames, or takes its changed settings.
    package func admit(_ player: PairedPlayer) {
        sessions.admit(player)
        if player.mode == .pointer { output.providePointer(using: workers) }
        onChange()
    }

    /// Ends the device's sessions, and refuses its frames from now on.
    package func dismiss(device: Int) {
        sessions.dismiss(device: device)
        deliver(at: uptime())
    }

    package func linkClosed(_ link: Int) {
        sessions.end(.linkClosed) { $0.sender.link == link }
        deliver(at: uptime())
    }

    /// Ends every session. Clients that are still there open new ones.
    package func endSessions() {
        sessions.end(.hostStopped) { _ in true }
        deliver(at: uptime())
    }

    /// Call it once the loop has stopped.
    package func finish() {
        let heldKeys = !sessions.desktop.heldKeys.isEmpty
        endSessions()
        output.finish(afterReleases: heldKeys)
    }

    package func status() -> HostStatus {
        let now = uptime()
        let cursor = sessions.desktop.cursor
        return HostStatus(
            version: Product.version, uptime: (now - started).rounded(), listening: socket.local.description,
            output: output.status, mode: settings.mode, sensitivity: settings.sensitivity,
            screen: settings.screen.description, packets: packets,
            drops: announcer.drops.merging(["overflow": socket.overflows], uniquingKeysWith: +),
            cursor: HostStatus.Point(x: cursor.x, y: cursor.y),
            keys: sessions.desktop.heldKeys.map(\.description),
            sessions: sessions.all.map { HostStatus.Player($0, in: sessions, at: now) })
    }

    private func receive(classic bytes: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds) {
        packets += 1
        do {
            let owesPong = try sessions.receive(classic: bytes, from: peer, at: now)
            deliver(at: now)
            if owesPong { pong.withUnsafeBytes { socket.send($0, to: peer) } }
        } catch {
            deliver(at: now)
            announcer.record(error, from: Sender(.classic, from: peer), at: now)
        }
    }

    private func deliver(at now: Seconds) {
        for index in 0..<sessions.desktop.reports.count {
            output.write(sessions.desktop.reports[index], at: now)
        }
        sessions.desktop.clearReports()
        if !sessions.notices.isEmpty { announceNotices(at: now) }
    }

    @inline(never)
    private func announceNotices(at now: Seconds) {
        for notice in exchange(&sessions.notices, with: []) { announcer.announce(notice, at: now) }
        armSilenceTimer(at: now)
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
