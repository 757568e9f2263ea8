import Basics
import Motion
import Wire

/// Turns the rows under a header into samples.
struct RowReader {
    /// Far beyond any clock's reading in seconds, and well short of overflow.
    private static let timeLimit = 1e11

    private let width: Int
    private let angleColumns: [Int]
    private let timeColumn: Int?
    private let buttonsColumn: Int?
    private var times: (first: Seconds, last: Seconds)?
    /// The first one met. A file that mixes both has thousands separators, or is damaged.
    private var decimalMark: UInt8?

    init(_ header: Header) throws(Problem) {
        width = header.titles.count
        angleColumns = try Header.Field.required.map(header.column).compactMap { $0 }
        timeColumn = try header.column(of: .time)
        buttonsColumn = try header.column(of: .buttons)
    }

    mutating func sample(from cells: [Cell], index: Int) throws(Problem) -> Recording.Sample {
        if let extra = cells.indices.dropFirst(width).first(where: { !cells[$0].isBlank }) {
            throw Problem(
                column: extra,
                "the header has only \(width) columns. With decimal commas, separate the cells by semicolons."
            )
        }
        return Recording.Sample(
            time: try time(in: cells) ?? Double(index) * Recording.usualInterval,
            attitude: Attitude(
                roll: try angle(in: cells, at: angleColumns[0]),
                pitch: try angle(in: cells, at: angleColumns[1]),
                yaw: try angle(in: cells, at: angleColumns[2])),
            held: try buttons(in: cells))
    }

    private mutating func angle(in cells: [Cell], at column: Int) throws(Problem) -> Double {
        let value = try number(in: cells, at: column)
        guard abs(value) > ClassicPacket.angleLimit else { return value }
        let shown = cells[column].text.trimmed.quoted
        guard abs(value) <= 360 else {
            throw Problem(column: column, "\(shown) is far too large for radians, or even degrees.")
        }
        throw Problem(
            column: column, "\(shown) is beyond 2π, and looks like degrees. \(Problem.radiansAdvice)")
    }

    private mutating func time(in cells: [Cell]) throws(Problem) -> Seconds? {
        guard let column = timeColumn else { return nil }
        let time = try number(in: cells, at: column)
        guard abs(time) < Self.timeLimit else {
            throw Problem(
                column: column,
                "\(cells[column].text.quoted) is too large for a time in seconds. Is it in milliseconds?")
        }
        let (first, last) = times ?? (time, time)
        guard time >= last else {
            throw Problem(
                column: column, "the time goes back from \(last) to \(time). Sort the rows by time.")
        }
        times = (first, time)
        return time - first
    }

    private func buttons(in cells: [Cell]) throws(Problem) -> ButtonSet {
        guard let column = buttonsColumn, column < cells.count, !cells[column].isEmpty else {
            return ButtonSet()
        }
        let letters = cells[column].text.filter { !$0.isWhitespace && !",;+|-".contains($0) }
        return ButtonSet(
            try letters.map { letter throws(Problem) in
                guard let button = ClassicButton(letter: letter) else {
                    throw Problem(
                        column: column, "\(String(letter).quoted) is no button. The buttons are A to P.")
                }
                return button
            })
    }

    private mutating func number(in cells: [Cell], at column: Int) throws(Problem) -> Double {
        guard column < cells.count, !cells[column].isBlank else {
            throw Problem(column: column, "the number is missing. Fill it in, or remove the row.")
        }
        let (point, comma) = (UInt8(ascii: "."), UInt8(ascii: ","))
        var digits = Array(cells[column])
        if digits.contains(where: { $0 <= 0x20 || $0 > 0x7f }) {
            digits = Array(String(cells[column].text.trimmed.map { $0 == "−" ? "-" : $0 }).utf8)
        }
        let mark = digits.firstIndex { $0 == point || $0 == comma }.map { exchange(&digits[$0], with: point) }
        // Swift would also read hexadecimal, 'nan' and 'inf'.
        let isDecimal = digits.allSatisfy {
            $0 != 0 && ($0 <= UInt8(ascii: "9") || $0 | 0x20 == UInt8(ascii: "e"))
        }
        guard isDecimal, let value = Double(digits[...].text), value.isFinite else {
            let advice =
                cells[column].text.contains("°") ? " It looks like degrees. \(Problem.radiansAdvice)" : ""
            throw Problem(
                column: column, "\(cells[column].text.quoted) is not a plain decimal number.\(advice)")
        }
        guard let mark else { return value }
        guard mark == decimalMark ?? mark else {
            throw Problem(
                column: column,
                "\(cells[column].text.quoted) has another decimal mark than the numbers before it. "
                    + "Use one throughout, and no thousands separators.")
        }
        decimalMark = mark
        return value
    }
}
