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
    package private(set) var attitude: Attitude?
    package private(set) var layout: Layout
    /// An index into the output's seats.
    let seat: Int
    /// Whether a game or an emulator reads its seat.
    var hasGamepad = false
    private var clutches = 0
    private(set) var held = ControlSet()
    /// Nil for a classic session.
    var stream: FrameStream?
    var injector: MotionInjector
    var analogues = AnalogueStates()
    /// The first corner of a calibration.
    var markedCorner: Attitude?
    private var tilt = TiltStick()
    private var lastPosition: Movement?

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
        injector = MotionInjector(settings: settings, guardsVertical: stream != nil)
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

    func set(_ key: KeyCode, down: Bool, _ output: inout OutputState) {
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

    mutating func adopt(_ new: MotionSettings, _ output: inout OutputState) {
        guard new != injector.settings else { return }
        settle(&output)
        injector.settings = new
    }

    /// With `rates`, the motion goes on until the next reading.
    mutating func follow(
        _ reading: Seat.Reading, turned sum: SIMD3<Double>? = nil, rates: SIMD3<Float>? = nil,
        _ output: inout OutputState
    ) {
        attitude = reading.attitude ?? attitude
        if hasGamepad { share(reading, &output) }
        if clutches > 0 { injector.reanchor() }
        let movement = injector.inject(
            reading.attitude, turned: sum, rates: rates.map { SIMD3($0) }, at: reading.time,
            arrivedAt: lastHeard)
        output.deadline = min(output.deadline, injector.deadline)
        if let movement = unlessRepeated(movement) { output.move(movement, on: injector.settings.screen) }
    }

    /// Reports the edges that are due, and returns the motion that is.
    mutating func advance(to now: Seconds, _ output: inout OutputState) -> Movement? {
        output.reportWaitingEdges(seat: seat, at: now)
        let movement = injector.advance(to: now)
        output.deadline = min(output.deadline, injector.deadline)
        return unlessRepeated(movement)
    }

    /// Takes back the motion that no sample has confirmed.
    private mutating func settle(_ output: inout OutputState) {
        if let movement = unlessRepeated(injector.settle()) {
            output.move(movement, on: injector.settings.screen)
        }
    }

    /// Frames keep coming from a phone that lies still, which must not pull the pointer from others.
    private mutating func unlessRepeated(_ movement: Movement?) -> Movement? {
        guard case .to = movement, stream != nil else { return movement }
        return exchange(&lastPosition, with: movement) == movement ? nil : movement
    }

    mutating func recentre() {
        injector.recentre()
        tilt.recentre()
        lastPosition = nil
    }

    mutating func pictureDidRotate() {
        injector.pictureDidRotate()
        tilt.recentre()
    }

    @inline(never)
    private mutating func share(_ reading: Seat.Reading, _ output: inout OutputState) {
        output.note(reading, atSeat: seat)
        guard let side = injector.settings.tuning.tiltStick else { return }
        var position = SIMD2<Double>.zero
        if let attitude = reading.attitude, clutches == 0 {
            position = tilt.position(for: attitude, injector.settings.tuning)
        }
        output.changeGamepad(atSeat: seat) {
            $0.tilt[Gamepad.stick(side)] = Int32((position.x * 32767).rounded())
            $0.tilt[Gamepad.stick(side) + 1] = Int32((position.y * 32767).rounded())
        }
    }
}
