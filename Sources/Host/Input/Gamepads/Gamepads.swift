import Basics
import EventLoop
import Events
import Posix
import Sessions
import Wire

/// Gives each seat the gamepad that its player's profile asks for, and never two. It belongs to the loop.
///
/// Devices come and go one at a time, so that games find them in the order of their numbers.
final class Gamepads: OutputTarget, @unchecked Sendable {
    /// A DualSense that Steam holds open keeps the host awake, so like a real one it turns off when it is left alone.
    private static let dualSenseLifetime: Seconds = 300

    @exclusivity(unchecked) private var pads = [(any VirtualGamepad)?](
        repeating: nil, count: SessionTable.limit)
    /// By seat: why its player has an Xbox pad in place of a DualSense.
    private var substitutions = [PluggingFailure?](repeating: nil, count: SessionTable.limit)
    /// By seat, for a DualSense without a player.
    private var expiries = [Seconds](repeating: .infinity, count: SessionTable.limit)
    /// Trying again would take the player's Xbox pad away each time, so it lasts until the host stops.
    private var lastingObstacle: PluggingFailure?
    private var plugging: (any VirtualGamepad)?
    private var isRemoving = false
    private var expiryTimer: Watcher!
    private let output: EventOutput
    private let host: HostContext
    private let onProgress: () -> Void

    /// `onProgress` should call `provide`.
    init(output: EventOutput, host: HostContext, onProgress: @escaping () -> Void) {
        (self.output, self.host, self.onProgress) = (output, host, onProgress)
        expiryTimer = Watcher(on: host.loop, onProgress)
    }

    var status: [HostStatus.Gamepad] {
        pads.indices.compactMap { seat in
            guard let pad = pads[seat], pad.isPlugged else { return nil }
            return HostStatus.Gamepad(
                number: seat + 1, kind: pad.kind, reason: substitutions[seat]?.failure.cause)
        }
    }

    func deliver(_ state: inout OutputState, at now: Seconds) {
        var seats = state.changedSeats
        while seats != 0 {
            pads[seats.trailingZeroBitCount]?.deliver(&state, at: now)
            seats &= seats - 1
        }
    }

    func complete(_ acknowledgement: inout Acknowledgement, at now: Seconds) {
        let seat = Int(acknowledgement.gamepad) - 1
        if pads[seat]?.isPlayed == true { pads[seat]?.complete(&acknowledgement, at: now) }
        if let obstacle = substitutions[seat]?.obstacle {
            acknowledgement.dualSense = DualSenseStatus(obstacle: obstacle)
        }
    }

    /// Takes the next step toward what the players want. All reports must have been delivered.
    func provide(for sessions: SessionTable) {
        let now = uptime()
        let wanted = sessions.gamepads(at: now)
        for seat in pads.indices {
            let kind = possibleKind(for: wanted[UInt8(seat + 1)], atSeat: seat)
            let expiry = kind == nil && pads[seat]?.kind == .dualsense ? now + Self.dualSenseLifetime : nil
            expiries[seat] = expiry.map { min($0, expiries[seat]) } ?? .infinity
            if let pad = pads[seat], !isBusy, kind ?? pad.kind != pad.kind || expiries[seat] <= now {
                remove(seat)
            }
            if let kind, pads[seat] == nil {
                pads[seat] = make(kind, GamepadFeed(sessions.output.seats[seat], at: now))
            }
            pads[seat]?.isPlayed = kind != nil && sessions.output.seats[seat].isTaken
        }
        if let next = expiries.filter({ $0 > now }).min(), next < .infinity {
            expiryTimer.watch(timeout: next - now)
        } else {
            expiryTimer.stop()
        }
        if !isBusy, let seat = pads.firstIndex(where: { $0?.isPlugged == false }) { plug(seat) }
    }

    /// For a host that is about to be suspended: a game would wait for it to answer, 30 s for each rumble.
    func removeAll() {
        plugging = nil
        for seat in pads.indices { pads[seat].take()?.unplug()() }
    }

    private var isBusy: Bool { plugging != nil || isRemoving }

    private func possibleKind(for wanted: GamepadKind?, atSeat seat: Int) -> GamepadKind? {
        let isNew = wanted == .dualsense && pads[seat]?.kind != .dualsense
        let obstacle = isNew ? lastingObstacle ?? UHID.refusal.map(PluggingFailure.init(usingUhid:)) : nil
        if let obstacle, substitutions[seat] == nil {
            host.log.warn(
                "Player \(seat + 1) gets an Xbox pad, without motion, in place of a DualSense. \(obstacle.failure)"
            )
        }
        substitutions[seat] = obstacle
        return obstacle == nil ? wanted : .xbox
    }

    private func make(_ kind: GamepadKind, _ feed: GamepadFeed) -> any VirtualGamepad {
        kind == .xbox ? XboxPad(feed, output: output, host: host) : DualSensePad(feed, host: host)
    }

    private func plug(_ seat: Int) {
        plugging = pads[seat]
        pads[seat]?.plug { [self] problem in
            let pad = plugging.take()
            if let problem, problem.obstacle == nil { return host.log.warn("\(problem.failure)") }
            if let problem, let pad {
                lastingObstacle = problem
                remove(seat)
                // It takes over the presses that wait.
                pads[seat] = make(.xbox, pad.feed)
            }
            onProgress()
        }
    }

    private func remove(_ seat: Int) {
        guard let removal = pads[seat].take()?.unplug() else { return }
        expiries[seat] = .infinity
        isRemoving = host.workers.submit { [self] in
            removal()
            host.loop.post { [self] in
                isRemoving = false
                onProgress()
            }
        }
        if !isRemoving { removal() }
    }
}
