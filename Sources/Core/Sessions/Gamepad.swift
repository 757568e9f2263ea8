import CEvdev
import Motion
import Wire

/// The state of one player's gamepad, with the controls of both kinds.
package struct Gamepad: Sendable {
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

    /// On the touchpad. One that lifts keeps its id and its position.
    package internal(set) var fingers = (first: Touch(), second: Touch())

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

    /// Nil for a finger that is lifted.
    mutating func place(fingers first: Touch?, _ second: Touch?) {
        (fingers.first.isDown, fingers.second.isDown) = (false, false)
        fingers = (first ?? fingers.first, second ?? fingers.second)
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
        let code = Int32(button.raw)
        return !(BTN_TL2...BTN_TR2).contains(code) && !(BTN_DPAD_UP...BTN_DPAD_RIGHT).contains(code)
    }

    static var slotCount: Int { 22 }

    /// The buttons' codes lie in three runs, which start at the slots 0, 16 and 20.
    static func slot(_ button: KeyCode) -> Int {
        let code = Int32(button.raw)
        if code >= BTN_TRIGGER_HAPPY1 { return Int(code - BTN_TRIGGER_HAPPY1) + 20 }
        return Int(code >= BTN_DPAD_UP ? code - BTN_DPAD_UP + 16 : code - BTN_SOUTH)
    }

    static func button(inSlot slot: Int) -> KeyCode {
        KeyCode(
            Int32(slot) + (slot >= 20 ? BTN_TRIGGER_HAPPY1 - 20 : slot >= 16 ? BTN_DPAD_UP - 16 : BTN_SOUTH))
    }
}
