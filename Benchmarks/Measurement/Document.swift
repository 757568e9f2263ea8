import Basics

/// Paragraphs and tables, for a terminal or for pasting into Markdown.
package struct Document {
    private enum Block {
        case paragraph(String)
        case table(title: String, rows: [[String]])
    }

    private var blocks: [Block] = []

    mutating func add(_ paragraph: String) { blocks.append(.paragraph(paragraph.printable)) }

    /// A table without rows is left out.
    mutating func add(_ title: String, header: [String], rows: [[String]]) {
        guard !rows.isEmpty else { return }
        blocks.append(.table(title: title.printable, rows: ([header] + rows).map { $0.map(\.printable) }))
    }

    package var text: String {
        render(paragraph: \.self) { title, rows in
            let filled = rows.map { Array($0.reversed().drop(while: \.isEmpty).reversed()) }
            return "\(title)\n\(table(filled, indent: "  "))"
        }
    }

    package var markdown: String {
        func escaped(_ text: String) -> String {
            text.map { "\\|<[*`".contains($0) ? "\\\($0)" : "\($0)" }.joined()
        }
        return render(paragraph: escaped) { title, rows in
            var lines = rows.map { "| \($0.map(escaped).joined(separator: " | ")) |" }
            lines.insert("|" + String(repeating: "---|", count: rows[0].count), at: 1)
            return "### \(escaped(title))\n\n\(lines.joined(separator: "\n"))"
        }
    }

    private func render(paragraph: (String) -> String, table: (String, [[String]]) -> String) -> String {
        blocks.map { block in
            switch block {
            case .paragraph(let text): paragraph(text)
            case .table(let title, let rows): table(title, rows)
            }
        }.joined(separator: "\n\n")
    }
}

extension Double {
    /// Whole numbers and large ones without decimals, small ones with enough that none looks like zero.
    var brief: String { fixed(self == rounded() || self >= 100 ? 0 : self >= 1 ? 1 : self >= 0.1 ? 2 : 4) }
    var times: String { fixed(2) + "×" }

    func brief(_ unit: String) -> String { unit.isEmpty ? brief : unit == "×" ? times : "\(brief) \(unit)" }
}
