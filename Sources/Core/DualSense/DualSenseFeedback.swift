import Basics
import Wire

/// The rumble and the lights that games and the driver have asked a DualSense for.
package struct DualSenseFeedback: Sendable {
    /// Players hear of rumble in acknowledgements, which can be 100 ms apart. Anything shorter could be missed.
    private static var shortestRumble: Seconds { 0.15 }

    package private(set) var status = DualSenseStatus()
    /// The driver sets the player lights as the last step of taking the gamepad on.
    package private(set) var hasPlayerLights = false
    /// The strong motor, then the weak one.
    private var motors = SIMD2<UInt8>.zero
    private var motorsSince = -Seconds.infinity
    /// What is left of a rumble that was cut short.
    private var echo = (motors: SIMD2<UInt8>.zero, until: -Seconds.infinity)

    package init() {}

    package func rumble(at now: Seconds) -> (strong: UInt8, weak: UInt8) {
        let level = now < echo.until ? pointwiseMax(motors, echo.motors) : motors
        return (level.x, level.y)
    }

    /// False if it is no sound output report. SDL sends such to learn whether a silent gamepad is still there.
    package mutating func take(_ report: UnsafeRawBufferPointer, at now: Seconds) -> Bool {
        guard report.count == 78, report[0] == 0x31, Checksum.output.holds(for: report) else { return false }
        // SDL 2 has a shorter header than the kernel and SDL 3.
        let body = UnsafeRawBufferPointer(rebasing: report[(report[1] & 2 != 0 ? 2 : 3)...])
        let (motorFlags, lightFlags, laterFlags) = (body[0], body[1], body[38])
        if motorFlags & 3 != 0 || laterFlags & 4 != 0 {
            setMotors(SIMD2(body[3], body[2]), at: now)
        } else if motorFlags | lightFlags | laterFlags == 0 {
            stopRumble(at: now)
        }
        if lightFlags & 4 != 0 { status.light = SIMD3(body[44], body[45], body[46]) }
        if lightFlags & 0x10 != 0 { (status.playerLights, hasPlayerLights) = (body[43] & 0x1F, true) }
        return true
    }

    package mutating func stopRumble(at now: Seconds) { setMotors(.zero, at: now) }

    private mutating func setMotors(_ new: SIMD2<UInt8>, at now: Seconds) {
        guard new != motors else { return }
        let until = motorsSince + Self.shortestRumble
        if now < until, now >= echo.until || motors.max() >= echo.motors.max() { echo = (motors, until) }
        (motors, motorsSince) = (new, now)
    }
}
