import Glibc
import Motion
import Seeded

/// A simulated phone that follows a known path, and the cursor that `MotionInjector` makes of it.
package struct Trial {
    package var settings: MotionSettings
    package var hertz = 60.0
    /// The share of frames that never arrive.
    package var loss = 0.0
    /// Degrees per second, on each axis.
    package var bias = 0.0
    /// Adds 0.1°/s of noise to each rate, and 0.02° to each angle.
    package var isNoisy = false
    package var hasRates = true
    package var seed = 1

    package init(_ settings: MotionSettings) { self.settings = settings }

    /// Where the cursor is at each sample, rightward and upward, in degrees of the phone's turn.
    package func run(for duration: Double, along path: (Double) -> Attitude) -> [SIMD2<Double>] {
        var random = Seeded(seed)
        var injector = MotionInjector(settings: settings, source: .page)
        var (sum, counts, last) = (SIMD3<Double>.zero, SIMD2<Double>.zero, path(0))
        func noise(_ deviation: Double) -> Double {
            isNoisy
                ? deviation * (-2 * log(random.number(1e-12...1))).squareRoot()
                    * cos(random.number(0...2 * .pi)) : 0
        }
        return (0...Int((duration * hertz).rounded())).map { step in
            let time = Double(step) / hertz
            let truth = path(time)
            sum += truth.rotation(since: exchange(&last, with: truth))
            sum += (SIMD3(noise(0.1), noise(0.1), noise(0.1)) + bias) * degree / hertz
            let sensed = Attitude(
                roll: truth.roll + noise(0.02 * degree), pitch: truth.pitch + noise(0.02 * degree),
                yaw: truth.yaw + noise(0.02 * degree))
            guard step == 0 || !random.chance(loss) else { return counts / settings.countsPerDegree }
            let attitude = Attitude(quaternion: sensed.quaternion)
            settings.move(&counts, injector.inject(attitude, turned: hasRates ? sum : nil, at: time))
            return counts / settings.countsPerDegree
        }
    }
}

extension MotionSettings {
    var countsPerDegree: Double {
        mode == .gyro ? tuning.gyroSensitivity * tuning.countsPerTurn / 360 : gain * degree
    }

    /// The cursor is in counts or pixels from the middle, rightward and upward.
    func move(_ cursor: inout SIMD2<Double>, _ movement: Movement?) {
        switch movement {
        case .by(let dx, let dy):
            cursor += SIMD2(Double(dx), -Double(dy))
        case .to(let x, let y):
            let offset = SIMD2(Double(x), Double(y)) / Double(MotionInjector.pointerMaximum) - 0.5
            cursor = offset * SIMD2(screen.width, -screen.height)
        case nil:
            break
        }
    }
}
