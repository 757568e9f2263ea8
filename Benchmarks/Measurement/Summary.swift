import Basics

extension Report {
    var caveat: String {
        if let remoteHost { return "These are round trips to \(remoteHost). Input needs only the way there." }
        return
            "This is the host's share alone. A phone adds far more: browsers sample at 60 Hz, and Wi-Fi takes "
            + "milliseconds."
    }

    package var summary: Document {
        var document = Document()
        document.add("\(origin). Load before the run: \(machine.load.fixed(2)).")
        for lineup in lineups {
            let names = Percentile.allCases.map(\.rawValue)
            document.add(
                "\(lineup.heading) (\(lineup.runs) × \(lineup.samples) samples)",
                header: ["Contender"] + names.map { "\($0) µs" } + names.map { "\($0) ratio" } + [
                    "p50 by run"
                ],
                rows: lineup.contenders.map(\.row))
        }
        document.add(
            "Targets, as ratios to the floor", header: ["Path", "Output"] + Check.header,
            rows: lineups.flatMap { lineup in
                lineup.contenders.flatMap(\.checks).map { [$0.name, lineup.output] + $0.cells(\.times) }
            })
        addCells(to: &document)
        document.add(
            "Other figures", header: ["Figure"] + Check.header,
            rows: figures.filter { $0.cell == nil || $0.target != nil }.map { figure in
                let show: (Double) -> String = { $0.brief(figure.unit) }
                return [figure.name] + (figure.check?.cells(show) ?? [show(figure.value), "", "", ""])
            })
        if let guest { document.add("The guest (\(guest.kernel)) is emulated: only its ratios carry over.") }
        for note in notes { document.add(note) }
        if !lineups.isEmpty { document.add(caveat) }
        return document
    }

    var origin: String { "\(version) on \(machine), \(date)" }

    private func addCells(to document: inout Document) {
        for table in figures.compactMap(\.cell?.table).distinct {
            let cells = figures.compactMap(\.cell).filter { $0.table == table }
            let columns = cells.map(\.column).distinct
            let rows = cells.map(\.row).distinct.map { row in
                [row]
                    + columns.map { column in
                        let figure = figures.first {
                            $0.cell == Figure.Cell(table: table, row: row, column: column)
                        }
                        return figure.map { $0.value.brief($0.unit) } ?? "unmeasured"
                    }
            }
            document.add(table, header: ["Path"] + columns, rows: rows)
        }
    }
}

extension [String] {
    fileprivate var distinct: [String] { reduce([]) { $0.contains($1) ? $0 : $0 + [$1] } }
}

extension Timing {
    fileprivate var row: [String] {
        let spread = [runRatios.min(), runRatios.max()].compactMap { $0?.fixed(2) }.joined(separator: "–")
        return [name] + Percentile.allCases.map { microseconds[$0].fixed(1) }
            + Percentile.allCases.map { ratio[$0].times } + [spread]
    }
}

extension Check {
    fileprivate static let header = ["Measured", "Required", "Goal", "Verdict"]

    fileprivate func cells(_ show: (Double) -> String) -> [String] {
        [value, target.required, target.goal].map(show) + [verdict.rawValue]
    }
}
