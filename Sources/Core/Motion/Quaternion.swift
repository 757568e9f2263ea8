import Glibc

/// The quaternion (w, x, y, z) of an attitude turns about z by yaw, then x by pitch, then y by roll.
/// Vectors are in the picture's axes: x to its right, y to its top, z out of the glass.
extension Attitude {
    /// The quaternion need not be of unit length.
    package init(quaternion: SIMD4<Float>) {
        // Single precision is all that the quaternion has, and needs none of libm's tables.
        func angle(_ y: Double, _ x: Double) -> Double { Double(atan2f(Float(y), Float(x))) }
        let q = SIMD4<Double>(quaternion)
        let (w, x, y, z) = (q[0], q[1], q[2], q[3])
        let (ww, xx, yy, zz) = (w * w, x * x, y * y, z * z)
        // Where the top of the picture points, in the world's axes.
        let right = 2 * (x * y - w * z)
        let forward = ww - xx + yy - zz
        let up = 2 * (y * z + w * x)
        let level = (right * right + forward * forward).squareRoot()
        let pitch = angle(up, level)
        if level > 1e-4 {
            self.init(
                roll: angle(2 * (w * y - x * z), ww - xx - yy + zz), pitch: pitch, yaw: angle(-right, forward)
            )
        } else {
            // Straight up or down, roll and yaw turn about the same axis.
            self.init(roll: 0, pitch: pitch, yaw: angle(2 * (x * y + w * z), ww + xx - yy - zz))
        }
    }

    package var quaternion: SIMD4<Float> {
        let (w, v) = parts
        return SIMD4(Float(w), Float(v.x), Float(v.y), Float(v.z))
    }

    /// The unit vector away from the ground, which is what an accelerometer at rest reads, in g.
    package var up: SIMD3<Double> { SIMD3(-cos(pitch) * sin(roll), sin(pitch), cos(pitch) * cos(roll)) }

    /// The shortest turn from `earlier` to here: its axis, times its angle in radians.
    package func rotation(since earlier: Attitude) -> SIMD3<Double> {
        let (from, to) = (earlier.parts, parts)
        let w = from.w * to.w + from.v.dot(to.v)
        let v: SIMD3<Double> = from.w * to.v - to.w * from.v - from.v.cross(to.v)
        return v.length == 0 ? .zero : v * (wrap(2 * atan2(v.length, w)) / v.length)
    }

    /// After a turn about the picture's axes, given as its axis times its angle.
    func turned(by turn: SIMD3<Double>) -> Attitude {
        guard turn.length > 0, turn.length.isFinite else { return self }
        let (from, w, v) = (parts, cos(turn.length / 2), turn * (sin(turn.length / 2) / turn.length))
        let axis: SIMD3<Double> = from.w * v + w * from.v + from.v.cross(v)
        return Attitude(quaternion: SIMD4<Float>(SIMD4(from.w * w - from.v.dot(v), axis.x, axis.y, axis.z)))
    }

    /// How fast the phone's top swings rightward and downward, given its rates about its own axes.
    func swing(at rates: SIMD3<Double>) -> SIMD2<Double> {
        let (sine, cosine) = (sin(roll), cos(roll))
        return SIMD2((rates.x * sine - rates.z * cosine) / cos(pitch), -(rates.x * cosine + rates.z * sine))
    }

    private var parts: (w: Double, v: SIMD3<Double>) {
        let (cr, cp, cy) = (cos(roll / 2), cos(pitch / 2), cos(yaw / 2))
        let (sr, sp, sy) = (sin(roll / 2), sin(pitch / 2), sin(yaw / 2))
        let w: Double = cy * cp * cr - sy * sp * sr
        let x: Double = cy * sp * cr - sy * cp * sr
        let y: Double = cy * cp * sr + sy * sp * cr
        let z: Double = sy * cp * cr + cy * sp * sr
        return (w, SIMD3(x, y, z))
    }
}

extension SIMD2<Double> {
    var length: Double { (x * x + y * y).squareRoot() }
}

extension SIMD3<Double> {
    package var length: Double { dot(self).squareRoot() }

    package func dot(_ other: Self) -> Double { x * other.x + y * other.y + z * other.z }

    func cross(_ other: Self) -> Self {
        Self(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
    }
}
