import Basics
import Motion
import Wire

/// A reading, with the rotation summed up to it.
struct Pose: Equatable, Sendable {
    /// A longer pause between readings is no time spent turning.
    private static let longestGap: Seconds = 0.1

    private let reading: SensorReading
    private let rotationSum: SIMD3<Double>

    init(_ reading: SensorReading, after previous: Pose?) {
        let gap = previous.map { min(max(reading.time - $0.reading.time, 0), Self.longestGap) } ?? 0
        self.reading = reading
        rotationSum = (previous?.rotationSum ?? .zero) + (reading.rates?.withinSensorRange ?? .zero) * gap
    }

    func write(into frame: inout Frame) {
        frame.sensorTime = UInt64(min(max(reading.time * 1e6, 0), 1e18).rounded())
        frame.attitude = reading.attitude.quaternion
        frame.gyro = reading.rates.map { Frame.Gyro(rates: SIMD3($0.withinSensorRange), sum: rotationSum) }
        frame.acceleration = reading.acceleration.map { SIMD3($0.withinSensorRange) }
    }
}

extension SIMD3<Double> {
    /// The host would drop a frame with more, and its edges with it.
    fileprivate var withinSensorRange: Self {
        clamped(lowerBound: Self(repeating: -1000), upperBound: Self(repeating: 1000))
    }
}
