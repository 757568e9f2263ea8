/// What a gamepad's device shows of its buttons, sticks and triggers.
package struct GamepadControls: Equatable, Sendable {
    /// A bit for each button that is a key, by `Gamepad.slot`.
    private var keys: UInt32 = 0
    package var axes = Gamepad.Axes.zero

    package init() {}

    package init(_ gamepad: Gamepad) {
        axes = gamepad.axes
        for slot in 0..<Gamepad.slotCount {
            let button = Gamepad.button(inSlot: slot)
            if Gamepad.isKey(button), gamepad.isDown(button) { keys |= 1 << slot }
        }
    }

    package func isDown(_ key: KeyCode) -> Bool { keys >> Gamepad.slot(key) & 1 == 1 }

    /// A bit for each thing that is pressed: the keys, both triggers and the d-pad's directions.
    package var pressed: UInt32 {
        var bits = keys
        for axis in 4..<8 where axes[axis] != 0 { bits |= 1 << (16 + 2 * axis + (axes[axis] < 0 ? 1 : 0)) }
        return bits
    }

    /// False if the report is for another device.
    mutating func apply(_ report: Report, asGamepad number: UInt8) -> Bool {
        if case .key(let key, let isDown, .gamepad(number)) = report {
            let bit = UInt32(1) << Gamepad.slot(key)
            keys = isDown ? keys | bit : keys & ~bit
        } else if case .axes(number, _, let new) = report {
            axes = new
        } else {
            return false
        }
        return true
    }

    /// The reports that take a device from `earlier` to this.
    package func changes(since earlier: GamepadControls, asGamepad number: UInt8, _ write: (Report) -> Void) {
        if axes != earlier.axes { write(.axes(of: number, from: earlier.axes, to: axes)) }
        var changed = keys ^ earlier.keys
        while changed != 0 {
            let key = Gamepad.button(inSlot: changed.trailingZeroBitCount)
            write(.key(key, isDown: isDown(key), on: .gamepad(number)))
            changed &= changed - 1
        }
    }
}
