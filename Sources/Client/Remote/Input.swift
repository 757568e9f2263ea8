import Basics
import Connections
import Glibc
import Motion

extension RemoteControl {
    /// The classic remote's sixteen buttons. The host's profile says what each one does.
    public enum Button: Int, CaseIterable, Sendable {
        case a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
    }

    /// How the controller is held at one moment.
    ///
    /// Angles are in radians, and all are 0 face up and pointing at the screen. Vectors have x to the
    /// controller's right, y to its top and z out of its face.
    public struct Sample: Equatable, Sendable {
        /// Grows tilting right.
        public var roll: Double
        /// Grows nose up.
        public var pitch: Double
        /// Grows turning left.
        public var yaw: Double
        /// The gyroscope's rates, in radians per second. Only the native protocol carries them.
        public var rates: SIMD3<Double>?
        /// With gravity, in g: (0, 0, 1) at rest, face up. Only the native protocol carries it.
        public var acceleration: SIMD3<Double>?
        /// The sensor's own time in seconds, from any start that is past. Nil takes the time of sending.
        public var time: Double?

        /// Makes a sample. Angles that are left out are 0.
        public init(
            roll: Double = 0, pitch: Double = 0, yaw: Double = 0, rates: SIMD3<Double>? = nil,
            acceleration: SIMD3<Double>? = nil, time: Double? = nil
        ) {
            self.roll = roll
            self.pitch = pitch
            self.yaw = yaw
            self.rates = rates
            self.acceleration = acceleration
            self.time = time
        }

        /// Nil if a number is not finite.
        func reading(at now: Seconds) -> SensorReading? {
            let sums = [roll, pitch, yaw, time, rates?.sum(), acceleration?.sum()]
            guard sums.allSatisfy({ $0?.isFinite ?? true }) else { return nil }
            let turn = 2 * Double.pi
            let attitude = Attitude(
                roll: remainder(roll, turn), pitch: remainder(pitch, turn), yaw: remainder(yaw, turn))
            return SensorReading(attitude, at: time ?? now, rates: rates, acceleration: acceleration)
        }
    }
}
