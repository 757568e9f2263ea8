/// Lets a rolled phone keep turning the view. Rates are stated per tick, one sample of a 50 Hz client.
struct RollTurn: Sendable {
    static var tick: Double { 0.02 }
    private static var softRoll: Double { 0.06 }
    private static var hardRoll: Double { 0.2 }
    /// Beyond this a phone lies face down.
    private static var furthestRoll: Double { 135 * degree }

    /// The roll at which it was recentred.
    private var neutral = 0.0

    mutating func recentre(at attitude: Attitude) {
        neutral = abs(attitude.roll) < Self.furthestRoll ? attitude.roll : 0
    }

    /// The roll that counts for a paired phone.
    func roll(of attitude: Attitude) -> Double {
        abs(attitude.roll) < Self.furthestRoll ? attitude.roll - neutral : 0
    }

    /// Radians in a tick.
    static func centreShift(at roll: Double) -> Double { beyond(roll, hardRoll) / 100 }

    /// Counts in a tick.
    static func counts(at roll: Double, _ settings: MotionSettings) -> Double {
        beyond(roll, softRoll) * 200 * settings.sensitivity
    }
}
