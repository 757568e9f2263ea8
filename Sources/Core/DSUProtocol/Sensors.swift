import Basics
import Motion
import Sessions

/// A slot's accelerometer and gyroscope, in the picture's axes. What a client does not measure is worked out from
/// its attitude.
struct Sensors: Sendable {
    /// An emulator goes on turning at the last rate that it was given, so rates end when samples do.
    static var freshFor: Seconds { 0.12 }
    /// Over less than this, the jitter in the times of two samples would swamp the rate between them.
    private static var shortestSpan: Seconds { 0.008 }
    /// 2000°/s, where gyroscopes give up. A faster change of attitude is a change of reference, not a turn.
    private static var fastestTurn: Double { 35 }
    private static var faceUp: SIMD3<Float> { SIMD3(0, 0, 1) }

    /// With gravity, in g.
    private(set) var acceleration = faceUp
    /// Radians per second.
    private(set) var rates = SIMD3<Float>.zero
    /// Microseconds. It keeps the sensor's pace but never goes back, since Cemu ignores samples that do. Nor does it
    /// leap, since an emulator takes the new rates to have held for the whole step.
    private(set) var timestamp: UInt64 = 0
    /// When `advance` has something to do.
    private(set) var deadline = Seconds.infinity

    private var latest: Seat.Reading?
    private var spanStart: (attitude: Attitude, time: Seconds)?
    private var clockOffset: UInt64 = 0

    /// Nil once the player has gone.
    mutating func follow(_ reading: Seat.Reading?, at now: Seconds) {
        guard reading != latest else { return }
        latest = reading
        acceleration = reading?.acceleration ?? reading?.attitude.map { SIMD3($0.up) } ?? Self.faceUp
        guard let reading else {
            spanStart = nil
            return stopTurning()
        }
        rates = reading.rates ?? derivedRates(for: reading)
        deadline = rates == .zero ? .infinity : now + Self.freshFor
        // A page tells no time until its sensors have spoken.
        if reading.time > 0 { stamp(reading.time) }
    }

    mutating func advance(to now: Seconds) {
        if deadline <= now { stopTurning() }
    }

    private mutating func stopTurning() {
        (rates, deadline) = (.zero, .infinity)
        if timestamp > 0 { timestamp &+= 1 }
    }

    private mutating func derivedRates(for reading: Seat.Reading) -> SIMD3<Float> {
        guard let attitude = reading.attitude, let start = spanStart, reading.time >= start.time else {
            spanStart = reading.attitude.map { ($0, reading.time) }
            return .zero
        }
        let span = reading.time - start.time
        guard span >= Self.shortestSpan else { return rates }
        spanStart = (attitude, reading.time)
        let turn = attitude.rotation(since: start.attitude) / span
        return turn.length <= Self.fastestTurn ? SIMD3(turn) : .zero
    }

    private mutating func stamp(_ time: Seconds) {
        let sensor = UInt64(min(max(time * 1e6, 0), 1e18).rounded())
        let longest = timestamp == 0 ? .max : Int64(Self.freshFor * 1e6)
        let step = Int64(bitPattern: sensor &+ clockOffset &- timestamp)
        timestamp &+= UInt64(min(max(step, 1), longest))
        clockOffset = timestamp &- sensor
    }
}
