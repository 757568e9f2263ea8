import Basics
import CEvdev
import Motion

/// What a session makes of its sensors, besides the injector's work.
struct MotionState: Sendable {
    /// Only while the phone reports no attitude of its own.
    var estimate: AttitudeEstimate?
    var rest = Rest()
    var hold = CursorHold()
    var tilt = TiltStick()
    var tiltPosition = SIMD2<Double>.zero
    var gyroStick = GyroStick()
    var shake = Shake()
    var lastPosition: Movement?
}

extension Session {
    /// With `rates`, the motion goes on until the next reading.
    mutating func follow(_ reading: Seat.Reading, rates: SIMD3<Float>? = nil, _ output: inout OutputState) {
        var (held, pointing) = (reading.attitude, reading.attitude)
        if held == nil || motion.estimate != nil { (held, pointing) = estimate(from: reading) }
        attitude = held ?? attitude
        if reading.rates != nil || hasGamepad {
            motion.rest.follow(held, rates: reading.rates.map { SIMD3($0) }, at: reading.time)
        }
        if hasGamepad { share(reading, held: held, &output) }
        // An attitude creeps, and only a gyroscope can tell that from slow aim.
        if clutches > 0 || (reading.rates != nil && motion.rest.duration > 0) { injector.reanchor() }
        if injector.steadiesClicks { motion.hold.tick(at: reading.time, arrivedAt: lastHeard) }
        let movement = injector.inject(
            pointing, turned: reading.turned, rates: rates.map { SIMD3($0) }, at: reading.time,
            arrivedAt: lastHeard)
        output.deadline = min(output.deadline, injector.deadline)
        report(unlessHeld(movement), &output)
    }

    /// Returns the cursor's motion between samples.
    mutating func advanceMotion(to now: Seconds, _ output: inout OutputState) -> Movement? {
        if motion.gyroStick.deadline <= now {
            motion.gyroStick.advance(to: now)
            pushSticks(&output)
        }
        let movement = injector.advance(to: now)
        output.deadline = min(output.deadline, injector.deadline, motion.gyroStick.deadline)
        return unlessRepeated(unlessHeld(movement))
    }

    /// Takes back the motion that no sample has confirmed.
    mutating func settle(_ output: inout OutputState) {
        report(unlessHeld(injector.settle()), &output)
        motion.gyroStick = GyroStick()
    }

    /// Moves the cursor for a finger or a stick. No counts at all say that a finger is at work.
    @inline(never)
    mutating func slide(by counts: SIMD2<Double>, _ output: inout OutputState) {
        let holds = injector.steadiesClicks
        guard counts != .zero else {
            if holds { report(motion.hold.touch(unit: injector.unitsPerDegree), &output) }
            return
        }
        let movement = injector.slide(by: counts, from: motion.hold.place)
        if holds, let movement { motion.hold.stay(at: movement) }
        report(movement, &output)
    }

    /// Call it before each key's edge is reported.
    mutating func steadyCursor(for key: KeyCode, down: Bool, _ output: inout OutputState) {
        guard (BTN_LEFT...BTN_TASK).contains(Int32(key.raw)) else { return }
        let unit = injector.steadiesClicks ? injector.unitsPerDegree : nil
        report(motion.hold.click(isDown: down, unit: unit), &output)
    }

    mutating func adopt(_ new: MotionSettings, _ output: inout OutputState) {
        guard new != injector.settings else { return }
        settle(&output)
        motion.hold.restart()
        injector.settings = new
    }

    mutating func recentre() {
        injector.recentre()
        motion.tilt.recentre()
        motion.hold.restart()
        motion.lastPosition = nil
        if motion.estimate?.knowsGravity == false { motion.estimate = AttitudeEstimate() }
    }

    mutating func pictureDidRotate() {
        injector.pictureDidRotate()
        (motion.estimate, motion.tilt, motion.gyroStick, motion.shake) = (
            nil, TiltStick(), GyroStick(), Shake()
        )
    }

    private mutating func report(_ movement: Movement?, _ output: inout OutputState) {
        if let movement = unlessRepeated(movement) {
            output.move(movement, on: injector.settings.screen, seat: seat)
        }
    }

    private mutating func unlessHeld(_ movement: Movement?) -> Movement? {
        guard injector.steadiesClicks else { return movement }
        return motion.hold.pass(
            movement, isAbsolute: injector.settings.mode == .pointer, unit: injector.unitsPerDegree)
    }

    /// Frames keep coming from a phone that lies still, which must not pull the pointer from others.
    private mutating func unlessRepeated(_ movement: Movement?) -> Movement? {
        guard case .to = movement, stream != nil else { return movement }
        return exchange(&motion.lastPosition, with: movement) == movement ? nil : movement
    }

    /// How the phone is held, and the same if that is good enough to move the cursor by.
    @inline(never)
    private mutating func estimate(from reading: Seat.Reading) -> (Attitude?, Attitude?) {
        let sum = reading.turned
        guard reading.attitude != nil || sum != nil || reading.acceleration != nil else { return (nil, nil) }
        let before = motion.estimate?.knowsGravity
        motion.estimate = reading.attitude == nil ? motion.estimate ?? AttitudeEstimate() : nil
        // Leaning back, it steers rightly whether it is then turned like a wheel or tilted like a tray.
        let pitch = injector.settings.tuning.tiltStick == nil ? 0 : Double.pi / 4
        let held =
            motion.estimate?.follow(
                sum: sum, acceleration: reading.acceleration.map { SIMD3($0) }, at: reading.time,
                assumedPitch: pitch) ?? reading.attitude
        let knowsGravity = motion.estimate?.knowsGravity
        if knowsGravity != before, attitude != nil {
            injector.attitudeDidJump()
            (motion.tilt, motion.gyroStick) = (TiltStick(), GyroStick())
        }
        // Gravity says nothing of left and right. Gyro mode needs an attitude only for gravity.
        let isUseless =
            reading.attitude == nil
            && (sum == nil || (knowsGravity == false && injector.settings.mode == .gyro))
        return (held, isUseless ? nil : held)
    }

    @inline(never)
    private mutating func share(
        _ reading: Seat.Reading, held attitude: Attitude?, _ output: inout OutputState
    ) {
        output.note(reading, atSeat: seat)
        let settings = injector.settings
        guard settings.tuning.drivesStick else { return }
        motion.tiltPosition = .zero
        if settings.tuning.tiltStick != nil, let attitude, clutches == 0 {
            let isUntouched = held.isEmpty && output.seats[seat].gamepad.touch == .zero
            motion.tiltPosition = motion.tilt.position(
                for: attitude, restingFor: isUntouched ? motion.rest.duration : 0, settings)
        }
        // An accelerometer alone is too noisy to give a rate.
        if settings.tuning.gyroStick != nil, clutches == 0, reading.attitude != nil || reading.rates != nil {
            motion.gyroStick.follow(
                attitude, rates: reading.rates.map { SIMD3($0) }, at: reading.time, arrivedAt: lastHeard,
                settings)
            output.deadline = min(output.deadline, motion.gyroStick.deadline)
        }
        pushSticks(&output)
    }

    private func pushSticks(_ output: inout OutputState) {
        var axes = SIMD8<Int32>.zero
        func push(_ side: Side?, to position: SIMD2<Double>) {
            guard let side else { return }
            axes[Gamepad.stick(side)] += Int32((position.x * 32767).rounded())
            axes[Gamepad.stick(side) + 1] += Int32((position.y * 32767).rounded())
        }
        push(injector.settings.tuning.tiltStick, to: motion.tiltPosition)
        push(injector.settings.tuning.gyroStick, to: motion.gyroStick.position)
        output.changeGamepad(atSeat: seat) { $0.tilt = axes }
    }
}
