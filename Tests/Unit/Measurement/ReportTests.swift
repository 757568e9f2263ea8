import Basics
import Measurement
import Testing

private let machine = Machine(processor: "Chip", processors: 2, kernel: "Linux 6", system: "Debian", load: 0)

/// Each run is the floor's time and the host's.
private func report(_ runs: [(Double, Double)], name: String = "Host", figures: [Figure] = []) -> Report {
    let host = Entrant("host", name, targets: [.p50: Target(required: 1.3, goal: 1.1)])
    var report = Report(version: "tiltwire 1", date: "2026-01-01", machine: machine)
    report.lineups = [
        Lineup(
            id: "latency", title: "Latency", output: "FIFO", entrants: [Entrant("floor", "Floor"), host],
            runs: runs.map { [[$0], [$1]] })
    ]
    report.figures = figures
    return report
}

private func lines(_ document: Document) -> [String] {
    document.markdown.split(separator: "\n").map(String.init)
}

@Test func ratiosAreTakenWithinEachRun() {
    let host = report([(10, 12), (100, 110), (20, 60)]).lineups[0].contenders[1]
    #expect(host.runRatios == [1.2, 1.1, 3])
    #expect(host.ratio.p50 == 1.2)
    #expect(host.microseconds.p50 == 60)
}

@Test func aRowHoldsEachPercentileAndItsRatio() {
    var report = report([(1, 1)])
    let floor = [Double](repeating: 100, count: 1000)
    report.lineups = [
        Lineup(
            id: "a", title: "A", output: "FIFO", entrants: [Entrant("f", "Floor"), Entrant("h", "Host")],
            runs: [[floor, (1...1000).map(Double.init)]])
    ]
    #expect(
        lines(report.summary).contains("| Host | 500.0 | 990.0 | 999.0 | 5.00× | 9.90× | 9.99× | 5.00–5.00 |")
    )
}

@Test(
    arguments: [(110, "goal met"), (111, "required met"), (130, "required met"), (131, "MISSED")]
        as [(Double, String)])
func verdictsFollowTheTargets(time: Double, verdict: String) {
    let report = report([(100, time)])
    let row = "| Host, p50 | FIFO | \((time / 100).fixed(2))× | 1.30× | 1.10× | \(verdict) |"
    #expect(lines(report.summary).contains(row))
    #expect(report.misses == (verdict == "MISSED" ? ["Latency, FIFO: Host, p50"] : []))
}

@Test func oneAllocationInThousandsIsAMissAndShowsAsOne() {
    let report = report([(1, 1)], figures: [Figure("a", "Allocations", 1.0 / 5000, target: .zero)])
    #expect(report.misses == ["Allocations"])
    #expect(lines(report.summary).contains("| Allocations | 0.0002 | 0 | 0 | MISSED |"))
}

@Test func aSavedRunReadsBackEvenWithFieldsFromALaterVersion() throws {
    let saved = report([(10, 12)], figures: [Figure("m", "Memory", 12.5, unit: "MB")])
    let extended = Array(#"{"future":[1],"#.utf8) + (try JSON.bytes(saved)).dropFirst()
    #expect(try Report(decoding: extended) == saved)
}

@Test func aNewerFormatIsRefusedByName() {
    #expect(throws: Failure(.badArguments, "It has format 2. Read it with a newer tiltwire-bench.")) {
        try Report(decoding: Array(#"{"format":2}"#.utf8))
    }
}

@Test func aComparisonGoesByRatiosAndKeepsWhatOnlyOneSideHas() {
    let before = report([(10, 15), (10, 15)], figures: [Figure("a", "Gone", 3), Figure("b", "Kept", 20)])
    let after = report([(100, 120), (100, 120)], figures: [Figure("b", "Kept", 25), Figure("c", "New", 1)])
    let shown = lines(before.compared(with: after))
    #expect(shown.contains("| Host, p50 | 1.50× | 1.20× | -20.0% |  |"))
    #expect(
        shown.suffix(3) == [
            "| Kept | 20 | 25 | +25.0% |", "| New | not run | 1 |  |", "| Gone | 3 | not run |  |",
        ])
}

@Test func aComparisonSaysWhenAChangeMayBeNoise() {
    let before = report([(10, 11), (10, 13)])
    var after = report([(10, 12), (10, 14)])
    after.machine.processors = 8
    after.lineups[0].contenders.append(after.lineups[0].contenders[1])
    after.lineups[0].contenders[2].id = "another"
    let shown = lines(before.compared(with: after))
    #expect(shown.contains("| Host, p50 | 1.20× | 1.30× | +8.3% | the runs overlap |"))
    #expect(shown.contains { $0.hasPrefix("The contenders differ") })
    #expect(shown.contains { $0.hasPrefix("The machines differ") })
}

@Test func aGuestsLineupsAreMarkedAsEmulated() {
    var merged = report([(10, 12)])
    merged.add(emulated: report([(100, 140)]))
    #expect(merged.lineups.map(\.emulated) == [false, true])
    #expect(merged.misses == ["Latency, FIFO in an emulated guest: Host, p50"])
}

@Test func namesFromASavedFileStayText() {
    let report = report([(10, 12)], name: "<b>|&\u{1b}")
    #expect(report.svg.split(separator: "\n").contains { $0.hasSuffix(#">&lt;b&gt;|&amp;\u{1b}</text>"#) })
    #expect(lines(report.summary).contains { $0.hasPrefix(#"| \<b>\|&\\u{1b} |"#) })
    #expect(!report.summary.text.utf8.contains(0x1b))
}

@Test func curvesLieOnALogarithmicAxis() {
    let curves = report([(10, 100), (10, 100)]).svg.split(separator: "\n").filter {
        $0.count > 200 && $0.hasPrefix("<polyline")
    }
    #expect(
        curves.map { $0.prefix(29) } == ["<polyline points='70.0,244.0 ", "<polyline points='630.0,244.0"])
}

@Test(arguments: [true, false])
func aGuestGivesNoVerdictOnAnEncryptedPath(isEncrypted: Bool) {
    var outer = Report(version: "tiltwire 1", date: "2026-01-01", machine: machine)
    outer.add(emulated: report([(100, 900)]), encrypted: isEncrypted ? ["host"] : [])
    #expect(outer.lineups[0].contenders[1].ratio.p50 == 9)
    #expect(outer.misses.isEmpty == isEncrypted)
    #expect(outer.notes.count == (isEncrypted ? 1 : 0))
}

@Test func cellsStandSideBySideAndAGapIsNamed() {
    let figures = [("UDP", "0%", 0.0), ("TCP", "0%", 1), ("UDP", "5%", 7)].map { row, column, value in
        Figure(row + column, "Lost", value, cell: Figure.Cell(table: "Lost", row: row, column: column))
    }
    let rows = ["| Path | 0% | 5% |", "|---|---|---|", "| UDP | 0 | 7 |", "| TCP | 1 | unmeasured |"]
    let all = lines(report([(1, 1)], figures: figures).summary)
    #expect(Array(all.drop { $0 != rows[0] }.prefix(4)) == rows)
}

@Test func roundTripsAreComparedByTheirTimes() {
    var (before, after) = (report([(140, 150)]), report([(21450, 21450)]))
    (before.remoteHost, after.remoteHost) = ("10.0.0.1", "10.0.0.1")
    let shown = lines(before.compared(with: after))
    #expect(shown.contains("| Host, p50 | 0.150 ms | 21.450 ms | +14200.0% |"))
    #expect(shown.contains("| Floor, p99 | 0.140 ms | 21.450 ms | +15221.4% |"))
    #expect(!shown.contains { $0.contains("-6.7%") })
}

/// Version 0.1.0 saved no mark, so there the number of runs tells.
@Test(arguments: [true, nil])
func aQuickRunIsMarkedAndGetsNoVerdicts(mark: Bool?) {
    var quick = report([(10, 20)], figures: [Figure("a", "Allocations", 0, target: .zero)])
    quick.quick = mark
    let shown = lines(quick.summary)
    #expect(shown[0].contains("(quick run)"))
    #expect(shown.contains("| Host, p50 | FIFO | 2.00× | 1.30× | 1.10× |  |"))
    #expect(shown.contains("| Allocations | 0 | 0 | 0 |  |"))
    #expect(quick.misses.isEmpty)
    #expect(lines(report([(10, 30)]).compared(with: quick)).contains { $0.hasPrefix("A quick run") })
}

@Test func aTapBetweenTwoPollsIsUnseen() {
    var ledger = TapLedger()
    for (key, down, up) in [(1, 1.001, 1.016), (2, 2.016, 2.017)] {
        ledger.press(key, at: down)
        ledger.observe(key, isDown: true, at: down)
        ledger.observe(key, isDown: false, at: up)
    }
    ledger.press(3, at: 3)
    #expect([ledger.lost, ledger.unseen] == [1, 2])
}
