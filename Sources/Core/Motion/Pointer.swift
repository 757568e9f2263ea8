/// Turns the angles from the centre into a place on the desktop.
struct Pointer: Sendable {
    private static let edgeMargin = 2.0

    private var filter = OneEuroFilter()

    /// Each axis runs from 0 to 1.
    mutating func place(rightward: Double, upward: Double, at time: Double, _ settings: MotionSettings)
        -> SIMD2<Double>
    {
        func fraction(_ angle: Double, of side: Double, spanning span: Double) -> Double {
            let gain = span > 0 ? side / (span * degree) : settings.gain
            return min(max(side / 2 + angle * gain, Self.edgeMargin), side - Self.edgeMargin) / side
        }
        let tuning = settings.tuning
        var angles = SIMD2(rightward, -upward)
        if tuning.pointerFilter { angles = filter.filter(angles, at: time, tuning) }
        let x = fraction(angles.x, of: settings.screen.width, spanning: tuning.pointerWidth)
        let y = fraction(angles.y, of: settings.screen.height, spanning: tuning.pointerHeight)
        return SIMD2(
            min(tuning.regionX + x * tuning.regionWidth, 1), min(tuning.regionY + y * tuning.regionHeight, 1))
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
