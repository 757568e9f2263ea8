typealias Cell = ArraySlice<UInt8>

/// What may stand between the cells of a row.
enum Separator: UInt8, CaseIterable {
    case comma = 0x2c
    case semicolon = 0x3b
    case tab = 0x09
    case bar = 0x7c
    /// Any number of them.
    case space = 0x20

    private static let quote = UInt8(ascii: "\"")

    /// The row's cells, without their outer quotes. Nil if a quote is still open at the end.
    func split(_ row: [UInt8]) -> [Cell]? {
        var cells: [Cell] = []
        var start = 0
        while true {
            while start < row.count, row[start] == Self.space.rawValue { start += 1 }
            var textEnd = start
            let isQuoted = start < row.count && row[start] == Self.quote
            if isQuoted {
                guard let closing = Self.closingQuote(in: row, after: start) else { return nil }
                textEnd = closing + 1
            }
            let end = row[textEnd...].firstIndex(of: rawValue) ?? row.count
            // Text after the closing quote makes the quotes part of the cell.
            let isEnclosed = isQuoted && row[textEnd..<end].allSatisfy { $0 == Self.space.rawValue }
            cells.append(isEnclosed ? row[start + 1..<textEnd - 1] : row[start..<end])
            guard end < row.count else { return cells }
            start = end + 1
        }
    }

    private static func closingQuote(in row: [UInt8], after opening: Int) -> Int? {
        var from = opening + 1
        while let found = row[from...].firstIndex(of: quote) {
            guard found + 1 < row.count, row[found + 1] == quote else { return found }
            from = found + 2
        }
        return nil
    }
}

extension Cell {
    var text: String { String(decoding: self, as: UTF8.self) }

    var isBlank: Bool {
        first.map { $0 <= 0x20 || $0 > 0x7f } ?? true ? text.allSatisfy(\.isWhitespace) : false
    }
}
