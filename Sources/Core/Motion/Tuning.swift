package enum Side: String, CaseIterable, Sendable {
    case left, right
}

package enum Steadying: String, CaseIterable, Sendable {
    case always, never
}

/// The finer motion settings, which come from a profile. Angles are in degrees, as people enter them.
package struct Tuning: Equatable, Sendable {
    /// Whether the cursor goes on at the gyroscope's rate between samples.
    package var predictMotion = true
    package var invertX = false
    package var invertY = false
    package var verticalScale = 1.0
    /// Whether a page's roll keeps turning the view, as that of other clients always does.
    package var rollTurns = false
    /// Whether the cursor is held still for a click. If nil it is for a page in pointer mode.
    package var steadyClicks: Steadying?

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

    /// The gamepad stick that the rate of turn drives.
    package var gyroStick: Side?
    /// The speed that pushes it all the way.
    package var gyroStickSpeed = 120.0
    /// The share of a stick's travel that the game ignores.
    package var gyroStickDeadZone = 0.2

    /// How hard a shake's strokes are at least, in g.
    package var shakeStrength = 1.5

    package init() {}

    package var drivesStick: Bool { tiltStick != nil || gyroStick != nil }

    /// What rightward and downward motion are multiplied by.
    var axes: SIMD2<Double> { SIMD2(invertX ? -1 : 1, invertY ? -verticalScale : verticalScale) }
}

/// One degree, in radians.
package let degree = Double.pi / 180
