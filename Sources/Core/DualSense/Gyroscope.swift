import Basics
import Motion
import Sessions

/// Turns a phone's summed rotation into rates. A game multiplies each rate by the time since the report before, so
/// repeating the phone's last rate would add every late or lost frame to the angle. These rates add up to the true one.
struct Gyroscope: Sendable {
    /// For each degree a second.
    static var countsPerDegree: Double { 16 }
    /// A new stretch of rotation is spread over the time that browsers leave between samples.
    private static var sampleInterval: Seconds { 1.0 / 60 }
    /// In radians a second. A faster change of attitude is a change of reference, not a turn.
    private static var fastestTurn: Double { 35 }

    /// What the last report said, in the picture's axes.
    private(set) var counts = SIMD3<Int16>.zero
    private var latest: Seat.Reading?
    /// Radians that no report has told yet, and the time that is left for telling them.
    private var owed = SIMD3<Double>.zero
    private var timeLeft: Seconds = 0

    /// Nil once the player has gone.
    mutating func follow(_ reading: Seat.Reading?) {
        let earlier = exchange(&latest, with: reading)
        guard let reading, let earlier, reading.session == earlier.session else {
            owed = .zero
            return
        }
        let turn = Self.turn(from: earlier, to: reading)
        guard turn != .zero else { return }
        let most = SIMD3<Double>(repeating: 2 * .pi)
        owed = (owed + turn).clamped(lowerBound: -most, upperBound: most)
        timeLeft = Self.sampleInterval
    }

    /// Sets `counts` for a report that comes this long after the last.
    mutating func advance(by interval: Seconds) {
        let scale = Self.countsPerDegree * 180 / .pi
        let most = SIMD3<Double>(repeating: Double(Int16.max))
        // Over the moment between two bunched frames, what rounding has left would look like a jerk.
        let span = max(timeLeft, interval, DualSenseInput.repeatInterval)
        let rates = (owed / span * scale).clamped(lowerBound: -most, upperBound: most)
        for axis in 0..<3 { counts[axis] = Int16(rates[axis]) }
        owed -= SIMD3<Double>(counts) / scale * interval
        timeLeft = max(timeLeft - interval, 0)
    }

    private static func turn(from earlier: Seat.Reading, to later: Seat.Reading) -> SIMD3<Double> {
        if let start = earlier.turned, let end = later.turned { return end - start }
        guard let start = earlier.attitude, let end = later.attitude else { return .zero }
        let turn = end.rotation(since: start)
        return turn.length <= fastestTurn * max(later.time - earlier.time, sampleInterval) ? turn : .zero
    }
}
