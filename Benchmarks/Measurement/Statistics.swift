/// Some measured values, of which there is at least one.
package struct Distribution {
    private let sorted: [Double]

    package init(_ values: [Double]) {
        precondition(!values.isEmpty)
        sorted = values.sorted()
    }

    /// By nearest rank: the least value that this many percent of them do not exceed.
    package subscript(percentile: Double) -> Double {
        // The allowance keeps 99.9% of 1000 at rank 999, which binary fractions would push to 1000.
        let rank = (percentile / 100 * Double(sorted.count) - 1e-9).rounded(.up)
        return sorted[max(Int(rank), 1) - 1]
    }

    package var median: Double { (sorted[(sorted.count - 1) / 2] + sorted[sorted.count / 2]) / 2 }
}

/// The mean difference between one time and the next. 0 for fewer than two.
package func jitter(of times: [Double]) -> Double {
    zip(times, times.dropFirst()).map { abs($1 - $0) }.reduce(0, +) / Double(max(times.count - 1, 1))
}

/// The order in which one round visits the contenders. Each round starts one further on.
package func visitingOrder(round: Int, contenders: Int) -> [Int] {
    (0..<contenders).map { (round + $0) % contenders }
}

/// The highest rate that `holds`, to within `precision`, found by doubling and then halving the gap.
/// 0 if not even `lowest` does.
package func highestRate(
    from lowest: Double, upTo highest: Double, precision: Double, holds: (Double) throws -> Bool
) rethrows -> Double {
    guard try holds(lowest) else { return 0 }
    var held = lowest
    var lost = Double.infinity
    while held < highest, lost > held * (1 + precision) {
        let rate = min(held * 2, (held + lost) / 2, highest)
        if try holds(rate) { held = rate } else { lost = rate }
    }
    return held
}
