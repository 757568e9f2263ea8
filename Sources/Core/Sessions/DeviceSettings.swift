import Basics
import Motion

/// A paired device that may send input, with the settings in which it departs from the host's.
package struct DeviceSettings: Equatable, Sendable {
    package let id: DeviceID
    package let name: String
    package let mode: MotionMode?
    package let sensitivity: Double?
    package let pointerFit: PointerFit

    package init(
        id: DeviceID, name: String, mode: MotionMode? = nil, sensitivity: Double? = nil,
        pointerFit: PointerFit = PointerFit()
    ) {
        self.id = id
        self.name = name
        self.mode = mode
        self.sensitivity = sensitivity
        self.pointerFit = pointerFit
    }
}
