import Basics
import Motion

/// A paired device that may send input, with the settings in which it departs from the host's.
package struct DeviceSettings: Equatable, Sendable {
    package let id: DeviceID
    package let name: String
    package let mode: MotionMode?
    package let sensitivity: Double?
    package let pointerFit: PointerFit
    /// As `#rrggbb`.
    package let colour: String?
    /// Whether it is kept from the keyboard and the mouse.
    package let isPadsOnly: Bool

    package init(
        id: DeviceID, name: String, mode: MotionMode? = nil, sensitivity: Double? = nil,
        pointerFit: PointerFit = PointerFit(), colour: String? = nil, isPadsOnly: Bool = false
    ) {
        self.id = id
        self.name = name
        self.mode = mode
        self.sensitivity = sensitivity
        self.pointerFit = pointerFit
        self.colour = colour
        self.isPadsOnly = isPadsOnly
    }
}
