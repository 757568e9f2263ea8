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

    package var settings: MotionSettings {
        // Aiming may have wandered far from the centre, where a pointer would stick to the screen's edge.
        didSet { if settings.mode != oldValue.mode, previous != nil { recentre() } }
    }

    /// The angles from the centre: rightward and upward.
    private struct Sample {
        var offset: Double
        var elevation: Double
        var time: Double
    }

    private enum Adjustment {
        case recentre, reanchor
    }

    private var centre = (yaw: 0.0, pitch: 0.0)
    private var previous: Sample?
    private var adjustment: Adjustment?
    private var vertical: VerticalGuard?
    /// The fractions of a count that aim mode still owes.
    private var carry = SIMD2<Double>.zero

    /// With `guardsVertical`, horizontal motion and the roll effects pause beyond 80° of pitch.
    package init(settings: MotionSettings, guardsVertical: Bool = false) {
        self.settings = settings
        vertical = guardsVertical ? VerticalGuard() : nil
    }

    /// Makes the next sample the centre: aim mode emits nothing, and the pointer goes to the middle.
    package mutating func recentre() { adjustment = .recentre }

    /// Shifts the centre so that the next sample moves nothing, however far it has jumped.
    package mutating func reanchor() { adjustment = adjustment ?? .reanchor }

    /// Takes finite angles and a time in seconds. Nil if the cursor stays where it is.
    package mutating func inject(_ attitude: Attitude, at time: Double) -> Movement? {
        vertical?.follow(attitude)
        if let adjustment { return adjust(adjustment, to: attitude, at: time) }
        guard let last = previous else {
            centre.yaw = attitude.yaw
            previous = Sample(offset: 0, elevation: attitude.pitch, time: time)
            return nil
        }
        let ticks = min(max(time - last.time, 0), Self.longestGap) / Self.tick
        let roll = vertical?.trustsRoll == false ? 0 : attitude.roll
        if vertical?.trustsYaw == false { centre.yaw = attitude.yaw + last.offset }
        centre.yaw += beyond(roll, Self.hardRoll) / 100 * ticks
        let sample = Sample(
            offset: wrap(centre.yaw - attitude.yaw), elevation: attitude.pitch - centre.pitch, time: time)
        previous = sample

        guard settings.mode == .aim else { return point(at: sample) }
        let turn = beyond(roll, Self.softRoll) * 200 * settings.sensitivity * ticks
        return aim(
            dx: wrap(sample.offset - last.offset) * settings.gain + turn,
            dy: -(sample.elevation - last.elevation) * settings.gain)
    }

    private mutating func adjust(_ how: Adjustment, to attitude: Attitude, at time: Double) -> Movement? {
        var sample = Sample(offset: 0, elevation: 0, time: time)
        if how == .reanchor {
            sample.offset = previous?.offset ?? 0
            sample.elevation = previous?.elevation ?? attitude.pitch
        }
        centre = (attitude.yaw + sample.offset, attitude.pitch - sample.elevation)
        previous = sample
        adjustment = nil
        return how == .recentre && settings.mode == .pointer ? point(at: sample) : nil
    }

    private func point(at sample: Sample) -> Movement {
        .to(
            x: position(sample.offset, across: settings.screen.width),
            y: position(-sample.elevation, across: settings.screen.height))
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
