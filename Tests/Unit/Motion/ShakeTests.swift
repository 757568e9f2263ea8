import Foundation
import Motion
import Testing

@Suite struct ShakeTests {
    private func shakes(for time: Double, force: (Double) -> Double) -> Int {
        var shake = Shake()
        return stride(from: 0, to: time, by: 1.0 / 60).filter {
            shake.follow([force($0), 0, 1], at: $0, Tuning())
        }
        .count
    }

    @Test(arguments: [3.0, 5, 8]) func eachShakeCountsOnce(hertz: Double) {
        #expect(shakes(for: 4) { Int($0) % 2 == 1 ? 2.5 * sin(2 * .pi * hertz * $0) : 0 } == 2)
    }

    @Test func aKnockASwingAndAGentleWobbleAreNone() {
        #expect(shakes(for: 2) { (1...1.04).contains($0) ? 8 : 0 } == 0)
        #expect(shakes(for: 2) { (1...1.3).contains($0) ? 3 * sin(2 * .pi * ($0 - 1) / 0.3) : 0 } == 0)
        #expect(shakes(for: 2) { sin(30 * $0) } == 0)
    }

    @Test(RealRecordings.arePresent, arguments: RealRecordings.names)
    func sittingDownAndTakingTheStairsAreNone(name: String) throws {
        var shake = Shake()
        let found = try RealRecordings.rows(of: name).filter {
            shake.follow(-(SIMD3($0[5...7]) + SIMD3($0[15...17])), at: $0[1], Tuning())
        }
        #expect(found.isEmpty)
    }
}
