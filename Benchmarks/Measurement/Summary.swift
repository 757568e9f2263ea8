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
        document.add(origin + (phone == nil ? ". Load before the run: \(machine.load.fixed(2))." : "."))
        if isQuick { document.add("This run is too short for figures worth keeping, and gets no verdicts.") }
        for lineup in lineups {
            let names = Percentile.allCases.map(\.rawValue)
            let header =
                ["Contender"] + names.map { "\($0) µs" } + names.map { "\($0) ratio" } + ["p50 by run"]
            // A contender without a floor has no ratios.
            let width = lineup.contenders.count > 1 ? header.count : 1 + names.count
            document.add(
                "\(lineup.heading) (\(lineup.runs) × \(lineup.samples) samples)",
                header: Array(header.prefix(width)),
                rows: lineup.contenders.map { Array($0.row.prefix(width)) })
        }
        document.add(
            "Targets, as ratios to the floor", header: ["Path", "Output"] + Check.header,
            rows: lineups.flatMap { lineup in
                lineup.contenders.flatMap(\.checks).map { [$0.name, lineup.output] + cells(of: $0, \.times) }
            })
        addCells(to: &document)
        document.add(
            "Other figures", header: ["Figure"] + Check.header,
            rows: figures.filter { $0.cell == nil || $0.target != nil }.map { figure in
                let show: (Double) -> String = { $0.brief(figure.unit) }
                return [figure.name]
                    + (figure.check.map { cells(of: $0, show) } ?? [show(figure.value), "", "", ""])
            })
        if let guest { document.add("The guest (\(guest.kernel)) is emulated: only its ratios carry over.") }
        for note in notes { document.add(note) }
        if !lineups.isEmpty { document.add(caveat) }
        return document
    }

    var origin: String {
        "\(version) \(phone.map { "with \($0)" } ?? "on \(machine)"), \(date)\(isQuick ? " (quick run)" : "")"
    }

    private func cells(of check: Check, _ show: (Double) -> String) -> [String] {
        [check.value, check.target.required, check.target.goal].map(show)
            + [isQuick ? "" : check.verdict.rawValue]
    }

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
}
