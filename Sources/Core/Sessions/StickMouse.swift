import Basics

/// Turns sticks into mouse counts, in small steps between frames. At rest it asks for no timer.
struct StickMouse: Sendable {
    /// Steps fall on multiples of this, so that all players share each wake-up.
    private static var tick: Seconds { 0.004 }
    private static var flickTime: Seconds { 0.1 }

    /// When `advance` may next yield a step.
    private(set) var deadline = Seconds.infinity
    /// Counts a second, rightward and downward, and when that stops unless it is renewed.
    private var velocity = SIMD2<Double>.zero
    private var stopsAt: Seconds = 0
    /// What is left of a flick, and when it is over.
    private var flick = 0.0
    private var flickEnds: Seconds = 0
    /// The counts that have accrued until `time` and are not written.
    private var owed = (slide: SIMD2<Double>.zero, turn: 0.0)
    private var time: Seconds = 0

    mutating func steer(_ new: SIMD2<Double>, at now: Seconds, until end: Seconds) {
        accrue(until: now)
        (velocity, stopsAt) = (new, end)
    }

    mutating func turn(by counts: Double) { owed.turn += counts }

    /// A turn that starts fast and slows down.
    mutating func flick(by counts: Double, at now: Seconds) {
        accrue(until: now)
        (flick, flickEnds) = (flick + counts, now + Self.flickTime)
    }

    /// A turn is in the game's own degrees, so no sensitivity may scale it.
    mutating func advance(to now: Seconds) -> (slide: SIMD2<Double>, turn: Int32) {
        accrue(until: now)
        let step = (slide: owed.slide, turn: Int32(owed.turn))
        owed = (.zero, owed.turn - Double(step.turn))
        let speed = now < stopsAt ? max(abs(velocity.x), abs(velocity.y)) : 0
        if flick == 0, speed == 0 {
            deadline = .infinity
        } else {
            // A stick that is barely pushed has no whole count to write at most ticks.
            let wait = flick != 0 ? 0 : min(max(0.5 / speed - Self.tick, 0), stopsAt - now)
            deadline = Double(Int64((now + wait) / Self.tick + 1.001)) * Self.tick
        }
        return step
    }

    private mutating func accrue(until now: Seconds) {
        guard now > time else { return }
        owed.slide += velocity * max(min(now, stopsAt) - time, 0)
        if flick != 0 {
            let share = now < flickEnds ? (flickEnds - now) / (flickEnds - time) : 0
            owed.turn += flick * (1 - share * share)
            flick *= share * share
        }
        time = now
    }
}
