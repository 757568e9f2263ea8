import Glibc
import Motion
import Seeded

/// What a screen at 144 Hz shows of a phone that sends 60 samples a second, with and without prediction.
package struct Tracking {
    /// A phone's attitude, and the rates that its gyroscope reads, at a time.
    package typealias Path = (Double) -> (attitude: Attitude, rates: SIMD3<Double>)

    private static let sampleRate = 60.0
    private static let refreshRate = 144.0

    package var settings: MotionSettings
    /// Each frame is up to this many seconds slower than the quickest.
    package var jitter = 0.0
    /// The share of frames that never arrive.
    package var loss = 0.0
    package var seed = 1

    package init(_ settings: MotionSettings) { self.settings = settings }

    /// Each is a root mean square, as a share of what holding the last sample gives. The error is the distance
    /// from where the cursor belongs, and the judder is its change from one refresh to the next.
    package func compare(for duration: Double, along path: Path) -> (error: Double, judder: Double) {
        let ideal = idealTrack(for: duration, along: path)
        func measure(predicts: Bool) -> (error: Double, judder: Double) {
            // A pointer has no place before its second sample.
            let errors = zip(track(for: duration, along: path, predicts: predicts), ideal).dropFirst(15).map {
                $0 - $1
            }
            return (Self.size(of: errors), Self.size(of: zip(errors.dropFirst(), errors).map { $0 - $1 }))
        }
        let (predicted, held) = (measure(predicts: true), measure(predicts: false))
        return (predicted.error / held.error, predicted.judder / held.judder)
    }

    /// The degrees by which the cursor passes its goal at worst, when a turn of so many degrees a second is braked
    /// evenly within `braking` seconds.
    package func overshoot(at speed: Double, braking: Double) -> Double {
        (0..<8).map { phase in
            let stop = 0.1 + Double(phase) / 8 / Self.sampleRate
            let path = Self.path { time in
                let braked = min(max(time - stop, 0), braking)
                let angle = speed * (min(time, stop) + braked - braked * braked / (2 * max(braking, 1e-9)))
                return Attitude(roll: 0, pitch: 0, yaw: -angle * degree)
            }
            let track = track(for: 0.5, along: path, predicts: true).map(\.x)
            return (track.reduce(0, max) - track[track.count - 1]) / settings.countsPerDegree
        }.reduce(0, max)
    }

    /// With a perfect gyroscope.
    package static func path(_ attitude: @escaping (Double) -> Attitude) -> Path {
        { (attitude($0), attitude($0 + 1e-4).rotation(since: attitude($0 - 1e-4)) / 2e-4) }
    }

    /// A hand that aims: a flick every 0.7 s, slow tracking, and tremor. Its gyroscope has bias and noise.
    package static func hand(seed: Int) -> Path {
        var random = Seeded(seed)
        let targets = (0..<64).map { _ in SIMD2(random.number(-14...14), random.number(-7...7)) }
        let lengths = targets.map { _ in random.number(0.15...0.5) }
        let waves = [(0.3, 3), (0.9, 1), (2.3, 0.25), (5.1, 0.06), (8.3, 0.04), (10.9, 0.02)].map {
            hertz, size in
            (hertz: hertz, size: size, phases: (0..<3).map { _ in random.number(0...2 * .pi) })
        }
        let noise = (0..<997).map { _ in
            SIMD3(random.number(0.3...0.7), random.number(0.3...0.7), random.number(0.3...0.7)) * degree
        }
        let exact = path { time in
            let leg = Int(time / 0.7)
            let (from, to) = (targets[leg % 64], targets[(leg + 1) % 64])
            // The course of least jerk, which is how people reach.
            let t = min(max(time - Double(leg) * 0.7, 0) / lengths[leg % 64], 1)
            let point = from + (to - from) * (t * t * t * (10 - 15 * t + 6 * t * t))
            func sway(_ axis: Int) -> Double {
                waves.reduce(0) { $0 + $1.size * sin(2 * .pi * $1.hertz * time + $1.phases[axis]) }
            }
            return Attitude(
                roll: sway(2) * degree, pitch: (point.y + sway(1)) * degree, yaw: (point.x + sway(0)) * degree
            )
        }
        return { time in
            let (attitude, rates) = exact(time)
            return (attitude, rates + noise[Int(time * 1000) % noise.count])
        }
    }

    /// The cursor at each refresh.
    private func track(for duration: Double, along path: Path, predicts: Bool) -> [SIMD2<Double>] {
        var settings = settings
        settings.tuning.predictMotion = predicts
        var injector = MotionInjector(settings: settings, source: .page)
        var (losses, delays, timer) = (Seeded(seed), Seeded(seed + 1), Seeded(seed + 2))
        var (cursor, sum, last) = (SIMD2<Double>.zero, SIMD3<Double>.zero, path(0).attitude)
        var (sample, arrival, wake) = (0, 0.0, Double.infinity)
        return Self.refreshes(for: duration).map { refresh in
            while min(arrival, wake) <= refresh {
                if wake < arrival {
                    settings.move(&cursor, injector.advance(to: wake))
                } else {
                    let time = Double(sample) / Self.sampleRate
                    let (attitude, rates) = path(time)
                    sum += attitude.rotation(since: exchange(&last, with: attitude))
                    if sample == 0 || !losses.chance(loss) {
                        settings.move(
                            &cursor,
                            injector.inject(attitude, turned: sum, rates: rates, at: time, arrivedAt: arrival)
                        )
                    }
                    sample += 1
                    arrival = max(arrival, Double(sample) / Self.sampleRate + delays.number(0...jitter))
                }
                // The loop's timers fire up to a millisecond late.
                wake = injector.deadline + timer.number(0...0.001)
            }
            return cursor
        }
    }

    /// The cursor, if a sample arrived in no time for each refresh.
    private func idealTrack(for duration: Double, along path: Path) -> [SIMD2<Double>] {
        // Travel depends a little on which samples come, so each refresh is one step on from the same ones.
        var injector = MotionInjector(settings: settings, source: .page)
        var (cursor, sum, last) = (SIMD2<Double>.zero, SIMD3<Double>.zero, path(0).attitude)
        var (sample, losses) = (0, Seeded(seed))
        return Self.refreshes(for: duration).map { refresh in
            while case let time = Double(sample) / Self.sampleRate, time <= refresh {
                let attitude = path(time).attitude
                sum += attitude.rotation(since: exchange(&last, with: attitude))
                if sample == 0 || !losses.chance(loss) {
                    settings.move(&cursor, injector.inject(attitude, turned: sum, at: time))
                }
                sample += 1
            }
            var (branch, ideal, attitude) = (injector, cursor, path(refresh).attitude)
            settings.move(
                &ideal, branch.inject(attitude, turned: sum + attitude.rotation(since: last), at: refresh))
            return ideal
        }
    }

    /// A screen's rate is never exact, so refreshes meet the samples at every phase.
    private static func refreshes(for duration: Double) -> [Double] {
        Array(stride(from: 0.003, to: duration, by: 1.001 / refreshRate))
    }

    private static func size(of vectors: [SIMD2<Double>]) -> Double {
        (vectors.reduce(0) { $0 + ($1 * $1).sum() } / Double(vectors.count)).squareRoot()
    }
}
