import Basics

extension Report {
    /// Latency is compared by its ratio to the floor, since times alone drift from one run to the next.
    /// Round trips over a network have no floor, and are compared by their times.
    package func compared(with later: Report) -> Document {
        var document = Document()
        document.add("Before: \(origin)")
        document.add("After: \(later.origin)")
        let header = ["Before", "After", "Change"]

        for (old, new) in matched(lineups, later.lineups, by: \.key) {
            guard let either = new ?? old else { continue }
            let pairs = matched(old?.contenders ?? [], new?.contenders ?? [], by: \.id)
            if remoteHost != nil && old != nil || later.remoteHost != nil && new != nil {
                document.add(either.heading, header: ["Time"] + header, rows: pairs.flatMap(timeRows))
                continue
            }
            document.add(
                either.heading, header: ["Ratio to the floor"] + header + [""],
                rows: pairs.dropFirst().flatMap(rows))
            if old != nil, new != nil, pairs.contains(where: { $0 == nil || $1 == nil }) {
                document.add("The contenders differ, which moves the floor and so every ratio above.")
            }
        }
        document.add(
            "Other figures", header: ["Figure"] + header,
            rows: matched(figures, later.figures, by: \.id).compactMap { old, new in
                (new ?? old).map { figure in
                    [figure.name] + change(from: old?.value, to: new?.value) { $0.brief(figure.unit) }
                }
            })
        if isQuick || later.isQuick { document.add("A quick run is too short to show a gain or a loss.") }
        if machine.description != later.machine.description {
            document.add("The machines differ, so a change need not come from the host.")
        }
        return document
    }
}

extension Lineup {
    fileprivate var key: String { "\(id) \(output) \(emulated)" }
}

private func rows(_ old: Timing?, _ new: Timing?) -> [[String]] {
    guard let name = (new ?? old)?.name else { return [] }
    return Percentile.allCases.map { percentile in
        let isNoise = percentile == .p50 && overlap(old?.runRatios ?? [], new?.runRatios ?? [])
        return ["\(name), \(percentile.rawValue)"]
            + change(from: old?.ratio[percentile], to: new?.ratio[percentile], \.times)
            + [isNoise ? "the runs overlap" : ""]
    }
}

private func timeRows(_ old: Timing?, _ new: Timing?) -> [[String]] {
    guard let name = (new ?? old)?.name else { return [] }
    return Percentile.allCases.map { percentile in
        ["\(name), \(percentile.rawValue)"]
            + change(from: old?.microseconds[percentile], to: new?.microseconds[percentile]) {
                ($0 / 1000).fixed(3) + " ms"
            }
    }
}

private func overlap(_ some: [Double], _ others: [Double]) -> Bool {
    guard let low = some.min(), let high = some.max() else { return false }
    return others.contains { $0 >= low } && others.contains { $0 <= high }
}

private func change(from old: Double?, to new: Double?, _ show: (Double) -> String) -> [String] {
    let values = [old, new].map { $0.map(show) ?? "not run" }
    guard let old, let new else { return values + [""] }
    if old == new { return values + ["none"] }
    if old == 0 { return values + ["up from 0"] }
    return values + ["\(new > old ? "+" : "")\(((new / old - 1) * 100).fixed(1))%"]
}

/// Pairs the entries that have the same key, and keeps those that only one side has.
private func matched<Entry>(_ old: [Entry], _ new: [Entry], by key: (Entry) -> String) -> [(Entry?, Entry?)] {
    let earlier = Dictionary(old.map { (key($0), $0) }) { first, _ in first }
    let kept = Set(new.map(key))
    return new.map { (earlier[key($0)], $0) } + old.filter { !kept.contains(key($0)) }.map { ($0, nil) }
}
