import Basics
import Wire

/// Guesses how long the frames of a client that does not date them were on their way.
struct AgeGuess: Sendable {
    /// The share of the passing time that is put down to the clocks' drift. It also wears off a short sleep.
    private static var drift: Double { 0.02 }

    /// The last frame in which the sensor's time moved on, and how much longer it took than the quickest.
    private var sensorTime: UInt64 = 0
    private var arrival = Seconds.infinity
    private var lag: Seconds = 0

    /// Takes the frames of a session that are newer than the last.
    mutating func age(of frame: Frame, over transport: Transport, at now: Seconds) -> Seconds {
        // The round trip of an earlier session says nothing, and only a new session measures it again.
        guard frame.session != 0, frame.roundTrip != 0 else { return 0 }
        let roundTrip = Seconds(frame.roundTrip) * 1e-4
        // Only a page's sensor time is a clock. Other clients play recordings, at any speed.
        guard transport != .dtls, frame.revision != 0 else { return roundTrip }
        // It stands still between samples, and for good when the sensors stop.
        guard frame.sensorTime > sensorTime else { return max(roundTrip, lag - max(now - arrival, 0)) }
        lag = max(lag + (now - arrival) * (1 - Self.drift) - Seconds(frame.sensorTime - sensorTime) * 1e-6, 0)
        (sensorTime, arrival) = (frame.sensorTime, now)
        return max(roundTrip, lag)
    }
}
