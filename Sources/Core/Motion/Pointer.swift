/// Turns the angles from the centre into a place on the desktop.
struct Pointer: Sendable {
    private static let edgeMargin = 2.0
    /// The interval of the samples that the filter is expected to get.
    private static let usualInterval = 1.0 / 60

    private var filter = OneEuroFilter()
    /// Rightward and downward, before and after the filter.
    private var sensed = SIMD2<Double>.zero
    private var angles = SIMD2<Double>.zero
    private var time = 0.0

    mutating func follow(rightward: Double, upward: Double, at time: Double, _ tuning: Tuning) {
        (sensed, self.time) = (SIMD2(rightward, -upward), time)
        angles = tuning.pointerFilter ? filter.filter(sensed, at: time, tuning) : sensed
    }

    /// Each axis runs from 0 to 1. The lead is in pixels.
    func place(ahead lead: SIMD2<Double>, _ settings: MotionSettings) -> SIMD2<Double> {
        func fraction(_ offset: Double, of side: Double) -> Double {
            min(max(side / 2 + offset, Self.edgeMargin), side - Self.edgeMargin) / side
        }
        let (tuning, offset) = (settings.tuning, angles * Self.gains(settings) + lead)
        let x = fraction(offset.x, of: settings.screen.width)
        let y = fraction(offset.y, of: settings.screen.height)
        return SIMD2(
            min(tuning.regionX + x * tuning.regionWidth, 1), min(tuning.regionY + y * tuning.regionHeight, 1))
    }

    /// Pixels a second, for angles that change at these rates.
    func velocity(at rates: SIMD2<Double>, _ settings: MotionSettings) -> SIMD2<Double> {
        guard settings.tuning.pointerFilter else { return rates * Self.gains(settings) }
        var trial = filter
        let next = trial.filter(
            sensed + rates * Self.usualInterval, at: time + Self.usualInterval, settings.tuning)
        return (next - angles) / Self.usualInterval * Self.gains(settings)
    }

    /// Pixels per radian.
    private static func gains(_ settings: MotionSettings) -> SIMD2<Double> {
        func gain(_ side: Double, spanning span: Double) -> Double {
            span > 0 ? side / (max(span, 1e-6) * degree) : settings.gain
        }
        return SIMD2(
            gain(settings.screen.width, spanning: settings.tuning.pointerWidth),
            gain(settings.screen.height, spanning: settings.tuning.pointerHeight))
    }
}

/// Where a screen is, found by pointing at two of its corners.
package struct Calibration: Equatable, Sendable {
    /// Degrees.
    package static let spanLimits = 2.0...170.0

    /// Degrees.
    package let width: Double
    package let height: Double
    let centre: Attitude

    /// Nil unless the second corner lies clearly to the right of the first, and below it.
    package init?(topLeft: Attitude, bottomRight: Attitude) {
        let across = wrap(topLeft.yaw - bottomRight.yaw)
        width = (across / degree * 100).rounded() / 100
        height = ((topLeft.pitch - bottomRight.pitch) / degree * 100).rounded() / 100
        centre = Attitude(
            roll: 0, pitch: (topLeft.pitch + bottomRight.pitch) / 2, yaw: topLeft.yaw - across / 2)
        guard Self.spanLimits.contains(width), Self.spanLimits.contains(height) else { return nil }
    }
}
