import Glibc

/// Reads a phone as a stick. Sideways it follows the slope of the picture's width, which serves a phone held
/// flat and one held like a wheel alike.
package struct TiltStick: Sendable {
    private var restingPitch: Double?

    package init() {}

    /// Makes the next sample's pitch the stick's middle.
    package mutating func recentre() { restingPitch = nil }

    /// Each axis is within ±1. Raising the nose pulls the stick back, which is positive.
    package mutating func position(for attitude: Attitude, _ tuning: Tuning) -> SIMD2<Double> {
        func deflection(_ angle: Double) -> Double {
            let span = max(tuning.tiltRange - tuning.tiltDeadZone, 1e-6)
            return min(max(beyond(angle / degree, tuning.tiltDeadZone) / span, -1), 1)
        }
        let up = attitude.up
        let pitch = atan2(up.y, up.z)
        let resting = restingPitch ?? pitch
        restingPitch = resting
        return SIMD2(deflection(asin(-up.x)), tuning.tiltVertical ? deflection(wrap(pitch - resting)) : 0)
    }
}
