/// Learns what a gyroscope reads when nothing turns, from the stretches in which the phone rests.
struct BiasEstimator: Sendable {
    private static let windowLength = 0.5
    /// Anything faster is a turn, however steady.
    private static let largestBias = 1.2 * degree
    /// A hand's tremor exceeds this between two samples; a sensor's noise does not.
    private static let largestTremor = 3 * degree
    private static let largestChange = 0.25 * degree
    /// A phone's attitude may itself creep with the bias, but no faster than this.
    private static let largestCreep = 0.9 * degree
    /// Seconds of rest that the estimate averages over, so that it follows the sensor's warming.
    private static let memory = 20.0

    private struct Window {
        var turn = SIMD3<Double>.zero
        var length = 0.0
        var isCalm = true
        var start: Attitude?

        var rate: SIMD3<Double> { turn / length }
    }

    /// Radians per second.
    private(set) var bias = SIMD3<Double>.zero
    private var weight = 0.0
    private var open = Window()
    /// The last closed window, if it was restful, and whether the one before was too.
    private var last: (window: Window, followsRest: Bool)?

    mutating func observe(_ turn: SIMD3<Double>, over interval: Double, attitude: Attitude?) {
        open.turn += turn
        open.length += interval
        open.isCalm = open.isCalm && turn.length <= Self.largestTremor * interval
        guard open.length >= Self.windowLength else { return }

        let window = exchange(&open, with: Window(start: attitude))
        let creep = window.start.flatMap { attitude?.rotation(since: $0).length } ?? 0
        guard window.isCalm, window.rate.length < Self.largestBias, creep < Self.largestCreep * window.length
        else {
            last = nil
            return
        }
        guard let before = last, (window.rate - before.window.rate).length < Self.largestChange else {
            last = (window, followsRest: false)
            return
        }
        // Only a window with rest on both sides counts: the others may hold the start or end of a movement.
        if before.followsRest {
            weight = min(weight + before.window.length, Self.memory)
            bias += (before.window.rate - bias) * min(before.window.length / weight, 1)
        }
        last = (window, followsRest: true)
    }
}
