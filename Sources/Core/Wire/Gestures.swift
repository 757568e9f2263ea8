import Basics

/// What a client's touchpads have done besides moving, since its session began. The sums wrap.
package struct Gestures: Equatable, Sendable {
    /// Rightward and upward, in 120ths of a notch.
    package var scroll = SIMD2<Int16>.zero
    /// Notches inward.
    package var zoom: Int8 = 0
    package var rightClicks: UInt8 = 0
    package var landings: UInt8 = 0

    package init() {}
}

extension ReceivedFrame {
    package var gestures: Gestures? {
        guard let bytes = record(Frame.Record.gestures), bytes.count >= 7 else { return nil }
        var gestures = Gestures()
        gestures.scroll = SIMD2(bytes.number(at: 0), bytes.number(at: 2))
        (gestures.zoom, gestures.rightClicks) = (Int8(bitPattern: bytes[4]), bytes[5])
        gestures.landings = bytes[6]
        return gestures
    }
}
