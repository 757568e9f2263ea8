package enum Side: String, CaseIterable, Sendable {
    case left, right
}

/// The finer motion settings, which come from a profile. Angles are in degrees, as people enter them.
package struct Tuning: Equatable, Sendable {
    /// Whether the cursor goes on at the gyroscope's rate between samples.
    package var predictMotion = true

    /// Degrees of view per degree of turn.
    package var gyroSensitivity = 2.0
    /// The mouse counts that turn the game's view once around.
    package var countsPerTurn = 7200.0
    /// What the sensitivity is multiplied by in a fast turn. It rises evenly between the two speeds.
    package var gyroAcceleration = 1.0
    package var gyroAccelerationFrom = 20.0
    package var gyroAccelerationTo = 120.0
    /// The speed above which nothing is smoothed.
    package var gyroSmoothing = 8.0

    package var pointerFilter = false
    /// The 1€ filter's cutoff at rest, in hertz, and how much each degree per second adds to it.
    package var pointerCutoff = 1.0
    package var pointerBeta = 0.3
    /// The angles that the screen takes up, as calibrated. With 0 the sensitivity sets the gain instead.
    package var pointerWidth = 0.0
    package var pointerHeight = 0.0
    /// The part of the desktop that the pointer stays on, in fractions of the whole.
    package var regionX = 0.0
    package var regionY = 0.0
    package var regionWidth = 1.0
    package var regionHeight = 1.0

    /// The gamepad stick that tilt drives.
    package var tiltStick: Side?
    /// The tilt that pushes it all the way.
    package var tiltRange = 40.0
    package var tiltDeadZone = 2.0
    /// Whether pitch drives the stick's other axis.
    package var tiltVertical = true

    package init() {}
}

/// One degree, in radians.
package let degree = Double.pi / 180
