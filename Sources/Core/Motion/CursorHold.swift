/// Keeps the cursor still while a finger clicks or swipes, because that jolts the phone.
///
/// Motion is only held back: once the hold ends, the cursor goes to where the phone points. Places are in the
/// units of `Movement`, and `unit` is how many of them make a degree.
package struct CursorHold: Sendable {
    /// In degrees: no more than a hand's tremor, and no more than a finger's jolt.
    private static var tremor: Double { 1 }
    private static var jolt: Double { 3 }
    /// Seconds after a press, and after a release, in which nothing moves the cursor.
    private static var press: Double { 0.25 }
    private static var release: Double { 0.1 }
    /// A second click may follow for this long.
    private static var doubleClick: Double { 0.4 }
    /// A lifting finger jolts the phone just before its release arrives, which must not start a drag.
    private static var confirmation: Double { 0.06 }
    private static var markInterval: Double { 0.06 }
    private static var longestStandstill: Double { 1 }
    /// In degrees a second. A slower cursor had arrived at its target.
    private static var stillness: Double { 5 }

    private typealias Mark = (place: SIMD2<Double>, time: Double)

    private struct Hold {
        var place: SIMD2<Double>
        /// Where the phone pointed when it ceased to be firm.
        var settled: SIMD2<Double>
        var firmUntil = -Double.infinity
        var endsAt = -Double.infinity
        var awaySince = Double.infinity
    }

    private var isAbsolute = false
    /// Where motion alone would put the cursor.
    private var free: SIMD2<Double>?
    private var hold: Hold?
    /// Where it was of late, oldest first.
    private var marks: (Mark?, Mark?, Mark?)
    private var buttons = 0
    private var clock = 0.0
    private var last: (time: Double, arrival: Double)?

    package init() {}

    /// Where the cursor is, if motion has placed it.
    package var place: SIMD2<Double>? { hold?.place ?? free }

    /// Lets go, and forgets where the cursor was.
    package mutating func restart() { (free, hold, marks) = (nil, nil, (nil, nil, nil)) }

    /// Call it before each sample's movement. The sensor's time leads, since frames may arrive in a bunch.
    package mutating func tick(at time: Double, arrivedAt now: Double) {
        let before = last ?? (time, now)
        // A hold must end even if the sensor's clock has stopped.
        guard last == nil || time != before.time || now - before.arrival > Self.longestStandstill else {
            return
        }
        clock += time > before.time ? time - before.time : max(now - before.arrival, 0)
        last = (time, now)
        guard let place, clock - (marks.2?.time ?? -.infinity) >= Self.markInterval else { return }
        marks = (marks.1, marks.2, (place, clock))
    }

    /// What may be reported of a movement.
    @inline(never)
    package mutating func pass(_ movement: Movement?, isAbsolute: Bool, unit: SIMD2<Double>) -> Movement? {
        self.isAbsolute = isAbsolute
        switch movement {
        case .to(let x, let y): free = SIMD2(Double(x), Double(y))
        case .by(let dx, let dy): free = (free ?? .zero) + SIMD2(Double(dx), Double(dy))
        case nil: free = free ?? (isAbsolute ? nil : .zero)
        }
        guard var held = hold, let free else { return movement }
        if clock <= held.firmUntil { held.settled = free }
        let isAway =
            ((free - held.settled) / unit).length > Self.tremor
            || ((free - held.place) / unit).length > Self.jolt
        held.awaySince = isAway ? min(held.awaySince, clock) : .infinity
        let isOver = clock - held.awaySince >= Self.confirmation || (buttons == 0 && clock > held.endsAt)
        hold = isOver && clock > held.firmUntil ? nil : held
        return hold == nil ? step(from: held.place, to: free) : nil
    }

    /// Counts a mouse button's edge. Report the result before the edge. Without `unit` nothing is held.
    @inline(never)
    package mutating func click(isDown: Bool, unit: SIMD2<Double>?) -> Movement? {
        defer { buttons = max(buttons + (isDown ? 1 : -1), 0) }
        guard let unit, let free else { return nil }
        if isDown { return touch(unit: unit) }
        // The end of a drag is where it ended, with no going back.
        let wait = hold == nil ? Self.release : Self.doubleClick
        keep(hold ?? Hold(place: free, settled: free), firmFor: Self.release, for: wait)
        return nil
    }

    /// A finger has landed. The phone felt it coming, so this takes back what the cursor did since.
    package mutating func touch(unit: SIMD2<Double>) -> Movement? {
        guard let free, let shown = place else { return nil }
        var held = hold ?? Hold(place: placeBeforeJolt(unit) ?? free, settled: free)
        if buttons == 0, clock > held.firmUntil, ((free - held.place) / unit).length > Self.jolt {
            held = Hold(place: free, settled: free)
        }
        keep(held, firmFor: Self.press, for: Self.doubleClick)
        return step(from: shown, to: held.place)
    }

    /// A swipe has put the pointer here, where it stays until the phone is clearly moved.
    package mutating func stay(at movement: Movement) {
        guard case .to(let x, let y) = movement else { return }
        let place = SIMD2(Double(x), Double(y))
        (free, marks) = (place, (nil, nil, nil))
        keep(Hold(place: place, settled: place), firmFor: Self.press, for: .infinity)
    }

    private mutating func keep(_ new: Hold, firmFor firm: Double, for duration: Double) {
        hold = Hold(
            place: new.place, settled: free ?? new.place, firmUntil: clock + firm,
            endsAt: max(new.endsAt, clock + duration))
    }

    /// Nil if the cursor was under way, or has since gone further than a finger would push it.
    private func placeBeforeJolt(_ unit: SIMD2<Double>) -> SIMD2<Double>? {
        func place(of mark: Mark?, after earlier: Mark?) -> SIMD2<Double>? {
            guard let mark, let earlier, let free, clock - mark.time < 2.5 * Self.markInterval,
                ((mark.place - earlier.place) / unit).length < Self.stillness * (mark.time - earlier.time),
                ((free - mark.place) / unit).length <= Self.jolt
            else { return nil }
            return mark.place
        }
        return place(of: marks.1, after: marks.0) ?? place(of: marks.2, after: marks.1)
    }

    private func step(from: SIMD2<Double>, to: SIMD2<Double>) -> Movement? {
        guard from != to else { return nil }
        let limit = SIMD2(repeating: Double(MotionInjector.largestStep))
        let step = (isAbsolute ? to : to - from).clamped(lowerBound: -limit, upperBound: limit)
        return isAbsolute
            ? .to(x: Int32(step.x), y: Int32(step.y)) : .by(dx: Int32(step.x), dy: Int32(step.y))
    }
}
