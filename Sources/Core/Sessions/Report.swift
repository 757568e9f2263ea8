import Motion

package enum Device: Hashable, Sendable {
    case mouse, pointer, keyboard
    /// Numbered from 1.
    case gamepad(UInt8)
}

/// What one `write` tells one device. Each key edge has a report of its own, so that none hides another.
package enum Report: Equatable, Sendable {
    case key(KeyCode, isDown: Bool, on: Device)
    case movement(Movement)
    /// Notches, rightward and upward.
    case scroll(dx: Int32, dy: Int32)
    /// Likewise in 120ths of a notch, and the notches that those complete.
    case fineScroll(steps: SIMD2<Int32>, notches: SIMD2<Int32>)
    /// Only the axes that differ are written.
    case axes(of: UInt8, from: Gamepad.Axes, to: Gamepad.Axes)

    package var isForGamepad: Bool {
        switch self {
        case .key(_, _, .gamepad), .axes: true
        default: false
        }
    }
}
