/// The 1€ filter of Casiez, Roussel and Vogel: a low-pass whose cutoff rises with speed, so that it steadies
/// a resting hand without holding back a moving one.
struct OneEuroFilter: Sendable {
    private static let speedCutoff = 1.0

    private var last: (angles: SIMD2<Double>, time: Double)?
    private var velocity = SIMD2<Double>.zero

    mutating func filter(_ angles: SIMD2<Double>, at time: Double, _ tuning: Tuning) -> SIMD2<Double> {
        var result = angles
        if let last {
            let interval = max(time - last.time, 1e-4)
            func weight(_ cutoff: Double) -> Double { 1 / (1 + 1 / (2 * .pi * cutoff * interval)) }
            velocity += ((angles - last.angles) / interval - velocity) * weight(Self.speedCutoff)
            let speed = velocity.length / degree
            result =
                last.angles + (angles - last.angles)
                * weight(tuning.pointerCutoff + tuning.pointerBeta * speed)
        }
        last = (result, time)
        return result
    }
}
