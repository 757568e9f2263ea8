import Motion

package enum Device: Sendable {
    case mouse, pointer, keyboard
}

/// What one `write` tells one device. Each key edge has a report of its own, so that none hides another.
package enum Report: Equatable, Sendable {
    case key(KeyCode, isDown: Bool, on: Device)
    case movement(Movement)
}
