import CEngine
import Testing

/// A thread whose budget is checked after each 5 ms of work.
private struct Worker {
    var budget = tw_budget()
    var (worked, now) = (0.0, 1000.0)

    /// How long it worked before it was over its budget, or nil if it never was.
    mutating func work(share: Double, for seconds: Double) -> Double? {
        let start = worked
        for _ in 0..<Int(seconds * share / 0.005) {
            worked += 0.005
            now += 0.005 / share
            if !tw_budget_allows(&budget, worked, now) { return worked - start }
        }
        return nil
    }
}

@Suite struct BudgetTests {
    @Test(arguments: [0.001, 0.08, 0.49]) func lessThanHalfAProcessorIsNeverOver(share: Double) {
        var worker = Worker()
        #expect(worker.work(share: share, for: 600) == nil)
    }

    @Test func aFloodIsOverWithin30MillisecondsHoweverLongTheRestBefore() throws {
        var worker = Worker()
        #expect(worker.work(share: 0.001, for: 86400) == nil)
        let worked = worker.work(share: 1, for: 1)
        #expect((0.019...0.031).contains(try #require(worked)))
    }

    @Test func aFloodWithShortSleepsIsOverToo() {
        var worker = Worker()
        #expect(worker.work(share: 0.6, for: 1) != nil)
    }

    @Test func aLongFloodStaysOverAndIsThenForgotten() {
        var worker = Worker()
        _ = worker.work(share: 1, for: 1)
        for _ in 0..<10000 { #expect(worker.work(share: 1, for: 0.006) != nil) }
        worker.now += 0.1
        #expect(worker.work(share: 1, for: 0.016) == nil)
    }
}
