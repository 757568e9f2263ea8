/// What one sample does to the cursor.
package enum Movement: Equatable, Sendable {
    /// Mouse counts, rightward and downward.
    case by(dx: Int32, dy: Int32)
    /// From the top left corner, in 0...`MotionInjector.pointerMaximum`.
    case to(x: Int32, y: Int32)
}

/// Turns one player's attitudes into cursor movement, by the angle between the phone and a centre.
package struct MotionInjector: Sendable {
    package static let pointerMaximum: Int32 = 65535

    /// Roll rates are stated per tick, one sample of a 50 Hz client.
    private static let tick = 0.02
    private static let longestGap = 0.1
    private static let softRoll = 0.06
    private static let hardRoll = 0.2
    private static let edgeMargin = 2.0

    package var settings: MotionSettings

    private struct Sample {
        var offset: Double
        var pitch: Double
        var time: Double
    }

    private var centre = 0.0
    private var previous: Sample?
    /// The fractions of a count that aim mode still owes.
    private var carry = SIMD2<Double>.zero

    package init(settings: MotionSettings) { self.settings = settings }

    /// Takes finite angles and a time in seconds. Nil if the cursor stays where it is.
    package mutating func inject(_ attitude: Attitude, at time: Double) -> Movement? {
        guard let last = previous else {
            centre = attitude.yaw
            previous = Sample(offset: 0, pitch: attitude.pitch, time: time)
            return nil
        }
        let ticks = min(max(time - last.time, 0), Self.longestGap) / Self.tick
        centre += beyond(attitude.roll, Self.hardRoll) / 100 * ticks
        let offset = wrap(centre - attitude.yaw)
        previous = Sample(offset: offset, pitch: attitude.pitch, time: time)

        switch settings.mode {
        case .aim:
            let turn = beyond(attitude.roll, Self.softRoll) * 200 * settings.sensitivity * ticks
            return aim(
                dx: wrap(offset - last.offset) * settings.gain + turn,
                dy: -(attitude.pitch - last.pitch) * settings.gain)
        case .pointer:
            return .to(
                x: position(offset, across: settings.screen.width),
                y: position(-attitude.pitch, across: settings.screen.height))
        }
    }

    private mutating func aim(dx: Double, dy: Double) -> Movement? {
        carry += SIMD2(dx, dy)
        let whole = SIMD2(carry.x.rounded(), carry.y.rounded())
        carry -= whole
        return whole == .zero ? nil : .by(dx: counts(whole.x), dy: counts(whole.y))
    }

    private func position(_ angle: Double, across side: Double) -> Int32 {
        let pixel = min(max(side / 2 + angle * settings.gain, Self.edgeMargin), side - Self.edgeMargin)
        return counts((pixel / side * Double(Self.pointerMaximum)).rounded())
    }

    /// A plain conversion would trap on a huge value.
    private func counts(_ value: Double) -> Int32 { Int32(Double.minimum(Double.maximum(value, -1e6), 1e6)) }

    private func beyond(_ value: Double, _ threshold: Double) -> Double {
        value - min(max(value, -threshold), threshold)
    }
}
