import Glibc
import Motion

/// How faithfully some motion settings follow a phone. Angles are degrees of the phone's turn.
package struct AimQuality {
    private static let seeds = 1...5
    private static let bias = 0.5

    private let clean: Trial

    package init(_ settings: MotionSettings) { clean = Trial(settings) }

    /// In the minute that follows five seconds of rest.
    package var drift: Double {
        worstOfNoisyRuns { trial in
            let track = trial.run(for: 65) { _ in facing(0) }
            return distance(track[5 * 60], track[65 * 60])
        }
    }

    /// The root mean square of the cursor's step from one sample to the next, at rest.
    package var jitter: Double {
        worstOfNoisyRuns { trial in
            let track = trial.run(for: 20) { _ in facing(0) }.dropFirst(10 * 60)
            let squares = zip(track, track.dropFirst()).map { pow(distance($0, $1), 2) }
            return (squares.reduce(0, +) / Double(squares.count)).squareRoot()
        }
    }

    /// How many whole milliseconds the cursor trails a steady turn of so many degrees per second.
    package func lag(at speed: Double) -> Double {
        let track = clean.run(for: 1.6) { facing(speed * max($0 - 1, 0)) }
        let delays = (78...96).map { (speed * (Double($0) / 60 - 1) - track[$0].x) / speed * 1000 }
        return abs(delays.reduce(0, +) / Double(delays.count)).rounded()
    }

    /// After six seconds of rest, a full turn in four, and back in four.
    package var errorAfterTurnAndBack: Double {
        worstOfNoisyRuns { trial in
            let track = trial.run(for: 15) {
                facing(360 * (ease(($0 - 6) / 4) - ease(($0 - 10) / 4)), up: 10)
            }
            return distance(track[6 * 60], track[15 * 60])
        }
    }

    /// The percentage by which the cursor misses a steady turn of 2°/s, left or right, that lasts ten seconds.
    package var steadyTurnError: Double {
        worstOfNoisyRuns { trial in
            let speed = trial.seed.isMultiple(of: 2) ? 2.0 : -2.0
            let track = trial.run(for: 17) { facing(speed * min(max($0 - 6, 0), 10)) }
            return abs((track[17 * 60].x - track[6 * 60].x) / (10 * speed) - 1) * 100
        }
    }

    /// The largest percentage by which travel at 30 Hz, at 200 Hz or at 30% loss differs from that at 60 Hz.
    package var travelSpread: Double {
        let targets: [SIMD2<Double>] = [
            [0, 0], [18, 4], [-20, -9], [-17, 8], [3, 7], [22, -10], [-5, 0],
        ]
        func travel(hertz: Double, loss: Double = 0, seed: Int = 1) -> Double {
            var trial = clean
            (trial.hertz, trial.loss, trial.seed) = (hertz, loss, seed)
            // Each second is half a second's flick to the next target, and a pause.
            let track = trial.run(for: Double(targets.count - 1)) { time in
                let leg = min(Int(time), targets.count - 2)
                let point = targets[leg] + (targets[leg + 1] - targets[leg]) * ease((time - Double(leg)) * 2)
                return facing(point.x, up: point.y)
            }
            return (1..<targets.count).map { distance(track[($0 - 1) * Int(hertz)], track[$0 * Int(hertz)]) }
                .reduce(0, +)
        }
        let others =
            [travel(hertz: 30), travel(hertz: 200)]
            + Self.seeds.map { travel(hertz: 60, loss: 0.3, seed: $0) }
        let usual = travel(hertz: 60)
        return others.map { abs($0 / usual - 1) * 100 }.reduce(0, max)
    }

    private func worstOfNoisyRuns(_ measure: (Trial) -> Double) -> Double {
        Self.seeds.map { seed in
            var trial = clean
            (trial.bias, trial.isNoisy, trial.seed) = (Self.bias, true, seed)
            return measure(trial)
        }.reduce(0, max)
    }

    private func facing(_ right: Double, up: Double = 0) -> Attitude {
        Attitude(roll: 0, pitch: up * degree, yaw: -right * degree)
    }

    private func ease(_ progress: Double) -> Double { (1 - cos(.pi * min(max(progress, 0), 1))) / 2 }

    private func distance(_ from: SIMD2<Double>, _ to: SIMD2<Double>) -> Double {
        hypot(to.x - from.x, to.y - from.y)
    }
}
