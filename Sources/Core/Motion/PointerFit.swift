/// One device's calibration. Where a part is nil, the profile's applies.
package struct PointerFit: Equatable, Sendable {
    /// The angles that the screen takes up, in degrees.
    package let width: Double?
    package let height: Double?
    /// The sensitivity at which the pointer fits the screen.
    package let sensitivity: Double?

    package init(width: Double? = nil, height: Double? = nil, sensitivity: Double? = nil) {
        self.width = width
        self.height = height
        self.sensitivity = sensitivity
    }
}

extension MotionSettings {
    /// A device's own sensitivity scales a calibrated pointer as it does any other. `usual` is what the device has
    /// without one.
    package mutating func apply(_ fit: PointerFit, ownSensitivity: Double?, usual: Double) {
        let fitting = MotionSettings(sensitivity: fit.sensitivity ?? usual).gain
        let scale = ownSensitivity.map { fitting / MotionSettings(sensitivity: $0).gain } ?? 1
        tuning.pointerWidth = (fit.width ?? tuning.pointerWidth) * scale
        tuning.pointerHeight = (fit.height ?? tuning.pointerHeight) * scale
    }
}
