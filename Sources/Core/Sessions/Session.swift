import Basics
import CEvdev
import Motion
import Wire

/// One stretch of a player's input: its centre, and the controls that it holds.
package struct Session: Sendable {
    /// Counts up from 1, and is never used again.
    package let id: Int
    package internal(set) var sender: Sender
    package private(set) var packets: RateMeter
    /// When the last packet arrived, and when the newest was made.
    private(set) var lastHeard: Seconds
    private var lastMade: Seconds
    /// An edge is repeated until it is taken, so all that is sure is that it followed the last frame without it.
    private var pressedAfter: Seconds
    private let timeout: Seconds
    package internal(set) var attitude: Attitude?
    package private(set) var layout: Layout
    /// An index into the output's seats.
    var seat: Int
    /// Whether a game or an emulator reads its seat.
    var hasGamepad = false
    var clutches = 0
    private(set) var held = ControlSet()
    /// Nil for a classic session.
    var stream: FrameStream?
    var injector: MotionInjector
    var analogues = AnalogueStates()
    /// The first corner of a calibration.
    var markedCorner: Attitude?
    var motion = MotionState()

    init(
        id: Int, seat: Int, sender: Sender, layout: Layout, settings: MotionSettings, stream: FrameStream?,
        at now: Seconds
    ) {
        self.id = id
        self.seat = seat
        self.sender = sender
        self.layout = layout
        self.stream = stream
        packets = RateMeter(since: now)
        (lastHeard, lastMade, pressedAfter) = (now, now, now)
        timeout = stream == nil ? ClassicPacket.timeout : Frame.timeout
        let source: MotionSource = stream == nil ? .classic : sender.transport == .dtls ? .native : .page
        injector = MotionInjector(settings: settings, source: source)
        packets.count(at: now)
    }

    package var settings: MotionSettings { injector.settings }
    package var roundTrip: Seconds? {
        stream.flatMap { $0.roundTrip == 0 ? nil : Seconds($0.roundTrip) / 1e4 }
    }
    package var heldControls: [Profile.Control] {
        (0...UInt8.max).filter { held[$0] }.map { layout.profile.controls[Int($0)] }
    }
    /// The player's number, from 1 to `SessionTable.limit`.
    package var player: UInt8 { UInt8(seat + 1) }
    /// The same number, if it has a gamepad or a place at an emulator.
    package var gamepad: UInt8? { hasGamepad ? player : nil }
    /// The same number, if it needs a virtual device.
    package var virtualGamepad: UInt8? { layout.needsGamepad ? player : nil }

    /// When silence ends it.
    var deadline: Seconds { lastMade + timeout }

    mutating func hear(at now: Seconds, age: Seconds = 0) {
        (lastHeard, lastMade, pressedAfter) = (now, max(lastMade, now - age), min(lastMade, now - age))
        packets.count(at: now)
    }

    /// Does nothing if the control is already that way. What happens once per press happens only for a fresh
    /// one, not for a finger that was held through a reconnection.
    @inline(never)
    mutating func set(_ control: UInt8, down: Bool, isFresh: Bool = true, _ output: inout OutputState) {
        guard held[control] != down else { return }
        held[control] = down
        switch layout.actions[Int(control)] {
        case .chord(let keys):
            for step in keys.indices { set(keys[down ? step : keys.count - 1 - step], down: down, &output) }
        case .touchpad:
            set(KeyCode(BTN_LEFT), down: down, &output)
        case .trigger(let side):
            set(KeyCode(side == .left ? BTN_TL2 : BTN_TR2), down: down, &output)
        case .clutch:
            clutches += down ? 1 : -1
            if down { settle(&output) }
        case .scroll(let dx, let dy):
            if down, isFresh { output.add(.scroll(dx: dx, dy: dy), seat: seat, at: lastHeard) }
        case .recentre:
            if down, isFresh { recentre() }
        case .command(let name):
            guard down, isFresh else { return }
            let pressed = layout.profile.controls[Int(control)]
            output.commandPresses.append(
                OutputState.CommandPress(command: name, control: pressed, sender: sender, time: pressedAfter))
        case .nothing, .directions, .dpad, .stick:
            break
        }
    }

    mutating func set(_ key: KeyCode, down: Bool, _ output: inout OutputState) {
        steadyCursor(for: key, down: down, &output)
        output.add(.key(key, isDown: down, mode: injector.settings.mode), seat: seat, at: lastHeard)
    }

    mutating func release(_ controls: ControlSet, _ output: inout OutputState) {
        var rest = controls
        while let control = rest.popFirst() { set(control, down: false, &output) }
    }

    /// Lifts every key and button, and lets every axis go. Nothing is left waiting.
    mutating func releaseEverything(_ output: inout OutputState) {
        settle(&output)
        release(held, &output)
        releaseAnalogues(&output)
        output.reportWaitingEdges(seat: seat, at: lastHeard, atOnce: true)
        output.changeGamepad(atSeat: seat) { ($0.touch, $0.tilt) = (.zero, .zero) }
    }

    mutating func adopt(_ new: Layout, _ output: inout OutputState) {
        releaseEverything(&output)
        stream?.ignoreWhatIsHeld()
        layout = new
    }

    /// Reports the edges that are due, and returns the motion that is.
    mutating func advance(to now: Seconds, _ output: inout OutputState) -> Movement? {
        output.reportWaitingEdges(seat: seat, at: now)
        return advanceMotion(to: now, &output)
    }
}
