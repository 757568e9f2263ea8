import Glibc

/// The quaternion (w, x, y, z) of an attitude turns about z by yaw, then x by pitch, then y by roll.
extension Attitude {
    /// The quaternion need not be of unit length.
    package init(quaternion: SIMD4<Float>) {
        let (w, x, y, z) = (
            Double(quaternion[0]), Double(quaternion[1]), Double(quaternion[2]), Double(quaternion[3])
        )
        // Where the top of the picture points, in the world's axes.
        let right = 2 * (x * y - w * z)
        let forward = w * w - x * x + y * y - z * z
        let up = 2 * (y * z + w * x)
        self.init(
            roll: atan2(2 * (w * y - x * z), w * w - x * x - y * y + z * z),
            pitch: atan2(up, (right * right + forward * forward).squareRoot()),
            yaw: atan2(-right, forward))
    }

    package var quaternion: SIMD4<Float> {
        let (cr, cp, cy) = (cos(roll / 2), cos(pitch / 2), cos(yaw / 2))
        let (sr, sp, sy) = (sin(roll / 2), sin(pitch / 2), sin(yaw / 2))
        let w: Double = cy * cp * cr - sy * sp * sr
        let x: Double = cy * sp * cr - sy * cp * sr
        let y: Double = cy * cp * sr + sy * sp * cr
        let z: Double = sy * cp * cr + cy * sp * sr
        return SIMD4(Float(w), Float(x), Float(y), Float(z))
    }
}
