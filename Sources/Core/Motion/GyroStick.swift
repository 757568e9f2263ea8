/// Reads how fast a phone turns as a stick's position, for games that aim only by stick.
package struct GyroStick: Sendable {
    /// Degrees a second. Between the two, the stick crosses the game's dead zone; below them lie bias and noise.
    private static var slowest: Double { 1.5 }
    private static var clearAt: Double { 3 }
    /// A game keeps turning while the stick is pushed, so it lets go soon after samples stop.
    private static var freshFor: Double { 0.15 }
    /// Over less than this, the steps of a rounded attitude would swamp the rate.
    private static var shortestSpan: Double { 0.03 }

    private var space = PlayerSpace()
    private var last: (attitude: Attitude?, time: Double)?
    /// Rightward and downward, each within ±1.
    package private(set) var position = SIMD2<Double>.zero
    /// When `advance` lets go.
    package private(set) var deadline = Double.infinity

    package init() {}

    /// Without `rates`, the attitude stands in for the gyroscope.
    package mutating func follow(
        _ attitude: Attitude?, rates: SIMD3<Double>?, at time: Double, arrivedAt now: Double,
        _ settings: MotionSettings
    ) {
        let span = last.map { abs(time - $0.time) } ?? .infinity
        guard rates == nil ? span >= Self.shortestSpan : span > 0 || rates == .zero else { return }
        let rates = rates ?? last?.attitude.flatMap { attitude?.rotation(since: $0) }.map { $0 / span }
        last = (attitude, time)
        position = Self.deflection(at: space.split(rates ?? .zero, heldAt: attitude) / degree, settings)
        deadline = position == .zero ? .infinity : now + Self.freshFor
    }

    package mutating func advance(to now: Double) {
        if deadline <= now { (position, deadline) = (.zero, .infinity) }
    }

    private static func deflection(at rates: SIMD2<Double>, _ settings: MotionSettings) -> SIMD2<Double> {
        let tuning = settings.tuning
        let wanted = rates * tuning.axes * settings.scale / tuning.gyroStickSpeed
        guard rates.length > slowest, wanted.length > 0 else { return .zero }
        let onset = min((rates.length - slowest) / (clearAt - slowest), 1)
        let reach = tuning.gyroStickDeadZone + (1 - tuning.gyroStickDeadZone) * min(wanted.length, 1)
        return wanted / wanted.length * reach * onset
    }
}
