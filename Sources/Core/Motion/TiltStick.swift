import Glibc

/// Reads how a phone is held as a stick's position.
package struct TiltStick: Sendable {
    /// Recentring in mid-corner must not make that the straight.
    private static var largestTrim: Double { 30 * degree }
    /// A phone within about 15° of level may have been put down.
    private static var level: Double { 0.96 }
    private static var putDownAfter: Double { 3 }

    private var wheel = Wheel()
    private var restingLean: Double?
    private var trim: Double? = 0

    package init() {}

    /// Makes the next sample the stick's middle.
    package mutating func recentre() { (restingLean, trim) = (nil, nil) }

    /// Each axis is within ±1. Raising the nose pulls the stick back, which is positive.
    package mutating func position(
        for attitude: Attitude, restingFor rest: Double = 0, _ settings: MotionSettings
    )
        -> SIMD2<Double>
    {
        let (tuning, up) = (settings.tuning, attitude.up)
        let (steering, lean) = wheel.follow(up)
        let middle = (trim ?? (abs(steering) < Self.largestTrim ? steering : 0), restingLean ?? lean)
        (trim, restingLean) = middle
        guard up.z > -Self.level, up.z < Self.level || rest < Self.putDownAfter else { return .zero }

        let span = max(tuning.tiltRange - tuning.tiltDeadZone, 1e-6) / settings.scale
        let position = SIMD2(
            beyond((steering - middle.0) / degree, tuning.tiltDeadZone),
            tuning.tiltVertical ? beyond(wrap(lean - middle.1) / degree, tuning.tiltDeadZone) : 0)
        return (position * tuning.axes / span).clamped(lowerBound: -.one, upperBound: .one)
    }
}
