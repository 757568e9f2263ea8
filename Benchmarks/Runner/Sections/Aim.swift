import AimQuality
import Measurement
import Motion

extension Section {
    static let aim = Section(name: "aim") { bench, _ in
        var filtered = MotionSettings(mode: .pointer)
        filtered.tuning.pointerFilter = true
        let modes = [
            ("aim", "Aim mode", MotionSettings(mode: .aim)),
            ("pointer", "Pointer mode", MotionSettings(mode: .pointer)),
            ("filtered", "Filtered pointer", filtered), ("gyro", "Gyro mode", MotionSettings(mode: .gyro)),
        ]
        for (id, name, settings) in modes {
            let quality = AimQuality(settings)
            func add(_ key: String, _ what: String, _ value: Double, _ unit: String, gyroLimit: Double? = nil)
            {
                let target = gyroLimit.flatMap {
                    settings.mode == .gyro ? Target(required: $0, goal: $0) : nil
                }
                bench.report.figures.append(
                    Figure("aim.\(id).\(key)", "\(name): \(what)", value, unit: unit, target: target))
            }
            add("drift", "drift in a minute", quality.drift, "°", gyroLimit: 1)
            add("jitter", "jitter at rest", quality.jitter * 1000, "m°")
            add("slowLag", "lag at 3°/s", quality.lag(at: 3), "ms")
            add("lag", "lag at 30°/s", quality.lag(at: 30), "ms", gyroLimit: 0)
            add("turn", "error after a turn and back", quality.errorAfterTurnAndBack, "°")

            var tracking = Tracking(settings)
            let limits = Target(required: 0.6, goal: 0.4)
            for (key, network, jitter, loss) in [
                ("", "", 0, 0), ("Lossy", ", with jitter and loss", 0.01, 0.05),
            ] {
                (tracking.jitter, tracking.loss) = (jitter, loss)
                let (error, judder) = tracking.compare(for: 30, along: Tracking.hand(seed: 1))
                bench.report.figures.append(
                    Figure(
                        "aim.\(id).tracking\(key)", "\(name): tracking error against holding\(network)",
                        error,
                        unit: "×", target: limits))
                add("judder\(key)", "judder against holding\(network)", judder, "×")
            }
            let overshoot = Tracking(settings).overshoot
            add("overshoot", "overshoot, from 100°/s to rest in 50 ms", overshoot(100, 0.05), "°")
            add("deadStop", "overshoot, from 100°/s to rest at once", overshoot(100, 0), "°")

            guard settings.mode == .gyro else { continue }
            add("steady", "error in a steady 2°/s turn", quality.steadyTurnError, "%", gyroLimit: 1)
            add("travel", "travel across rates and loss", quality.travelSpread, "%", gyroLimit: 1)
        }
    }
}
