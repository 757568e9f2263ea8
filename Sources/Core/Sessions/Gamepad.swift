import CEvdev
import Motion

/// The state of one player's gamepad, which is shaped like the Xbox 360's.
package struct Gamepad: Equatable, Sendable {
    /// In the order of `axisCodes`. Sticks run to ±32767 and the hat to ±1, rightward and downward; triggers
    /// run from 0 to 255.
    package typealias Axes = SIMD8<Int16>

    package static let axisCodes = SIMD8<Int32>(
        ABS_X, ABS_Y, ABS_RX, ABS_RY, ABS_Z, ABS_RZ, ABS_HAT0X, ABS_HAT0Y)

    /// How many controls hold each button.
    private var holders = SIMD32<UInt16>.zero
    private var presses = SIMD32<UInt8>.zero
    /// What fingers on sticks and triggers add up to, in the layout of `Axes`.
    var touch = SIMD8<Int32>.zero
    var tilt = SIMD8<Int32>.zero

    package init() {}

    package func isDown(_ button: KeyCode) -> Bool { holders[Self.slot(button)] > 0 }

    /// Counts up and wraps, so that whoever samples the state can still tell that a tap has happened.
    package func pressCount(of button: KeyCode) -> UInt8 { presses[Self.slot(button)] }

    package var axes: Axes {
        func level(_ code: Int32) -> Int32 { isDown(KeyCode(code)) ? 1 : 0 }
        var sum = touch &+ tilt
        sum[Self.trigger(.left)] += 255 * level(BTN_TL2)
        sum[Self.trigger(.right)] += 255 * level(BTN_TR2)
        sum[6] = level(BTN_DPAD_RIGHT) - level(BTN_DPAD_LEFT)
        sum[7] = level(BTN_DPAD_DOWN) - level(BTN_DPAD_UP)
        let highest = SIMD8<Int32>(32767, 32767, 32767, 32767, 255, 255, 1, 1)
        return Axes(truncatingIfNeeded: sum.clamped(lowerBound: 0 &- highest, upperBound: highest))
    }

    /// The buttons that are down and that the device has as keys.
    var heldKeys: [KeyCode] {
        (BTN_SOUTH...BTN_THUMBR).map(KeyCode.init).filter { isDown($0) && Self.isKey($0) }
    }

    /// True if the button went down or came up.
    mutating func hold(_ button: KeyCode, _ isDown: Bool) -> Bool {
        let slot = Self.slot(button)
        holders[slot] = isDown ? holders[slot] + 1 : holders[slot] - 1
        if isDown, holders[slot] == 1 { presses[slot] &+= 1 }
        return holders[slot] == (isDown ? 1 : 0)
    }

    /// The index of a stick's x axis. Its y axis is the next.
    package static func stick(_ side: Side) -> Int { side == .left ? 0 : 2 }
    package static func trigger(_ side: Side) -> Int { side == .left ? 4 : 5 }

    /// The d-pad and the triggers can be pressed like buttons, but reach the device as axes.
    static func isKey(_ button: KeyCode) -> Bool {
        Int32(button.raw) <= BTN_THUMBR && !(BTN_TL2...BTN_TR2).contains(Int32(button.raw))
    }

    private static func slot(_ button: KeyCode) -> Int {
        let code = Int32(button.raw)
        return Int(code >= BTN_DPAD_UP ? code - BTN_DPAD_UP + 16 : code - BTN_SOUTH)
    }
}
