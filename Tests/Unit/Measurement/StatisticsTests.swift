import Measurement
import Testing

@Test(arguments: [(0, 1), (50, 500), (99, 990), (99.9, 999), (100, 1000)] as [(Double, Double)])
func percentilesGoByNearestRank(percentile: Double, expected: Double) {
    #expect(Distribution((1...1000).reversed().map(Double.init))[percentile] == expected)
}

@Test func aPercentileBetweenRanksTakesTheHigher() {
    #expect(Distribution([10, 20, 30])[50] == 20)
    #expect(Distribution([10, 20, 30])[67] == 30)
}

@Test func theMedianOfAnEvenNumberLiesBetweenTheMiddleTwo() {
    #expect(Distribution([9, 1, 4]).median == 4)
    #expect(Distribution([9, 1, 4, 2]).median == 3)
}

@Test func everyContenderTakesEveryPlaceInTheOrder() {
    let orders = (0..<4).map { visitingOrder(round: $0, contenders: 3) }
    #expect(orders == [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 1, 2]])
}

@Test(arguments: [1000, 1999, 37_500, 999_999] as [Double])
func theSearchEndsJustBelowTheLimit(limit: Double) {
    let found = highestRate(from: 1000, upTo: 1e6, precision: 0.05) { $0 <= limit }
    #expect((limit / 1.05...limit).contains(found))
}

@Test func theSearchStaysWithinItsBounds() {
    #expect(highestRate(from: 1000, upTo: 5000, precision: 0.05) { _ in true } == 5000)
    #expect(highestRate(from: 1000, upTo: 5000, precision: 0.05) { _ in false } == 0)
}

@Test func jitterIsTheMeanStepBetweenNeighbours() {
    #expect(jitter(of: [10, 14, 12]) == 3)
    #expect(jitter(of: [10]) == 0)
}

@Test func aTapCountsOnlyIfItsKeyGoesDownAndThenUp() {
    var ledger = TapLedger()
    for key in 1...4 { ledger.press(key, at: 1) }
    ledger.observe(1, isDown: true, at: 1.5)
    ledger.observe(1, isDown: false, at: 2)
    ledger.observe(2, isDown: true, at: 3)
    ledger.observe(3, isDown: false, at: 3)
    // The key is still down from the tap before, so this press is never seen.
    ledger.press(2, at: 4)
    ledger.observe(2, isDown: false, at: 5)
    #expect(ledger.lost == 4)
    #expect(ledger.delays == [0.5, 2])
}
