import Basics

/// Which column of a recording holds what.
struct Header {
    enum Field: String, CaseIterable {
        case roll, pitch, yaw, time, buttons

        static let required: [Field] = [.roll, .pitch, .yaw]

        /// Letter case, punctuation and a unit in brackets make no difference.
        init?(title: String) {
            let name = title.prefix { !"([".contains($0) }.lowercased().filter { $0.isLetter || $0.isNumber }
            switch name {
            case "attituderoll": self = .roll
            case "attitudepitch": self = .pitch
            case "attitudeyaw": self = .yaw
            case "timeintervalsince1970": self = .time
            default: self.init(rawValue: name)
            }
        }
    }

    let separator: Separator
    let titles: [String]
    private let fields: [Field?]

    /// Reads the line as a header, with the separator that reveals the most required columns.
    init(bestReadingOf line: [UInt8]) {
        let readings = Separator.allCases.map {
            Header(separator: $0, titles: $0.split(line)?.map(\.text.trimmed) ?? [])
        }
        // Between spaces, words that end in punctuation are a sentence.
        let headers = readings.filter {
            $0.separator != .space || !$0.titles.contains { ",.:;".contains($0.last ?? " ") }
        }
        self = headers.min { $0.missing.count < $1.missing.count } ?? readings[0]
    }

    private init(separator: Separator, titles: [String]) {
        self.separator = separator
        self.titles = titles
        fields = titles.map(Field.init(title:))
    }

    var missing: [Field] { Field.required.filter { !fields.contains($0) } }

    /// The field's one column, if it has any.
    func column(of field: Field) throws(Problem) -> Int? {
        let found = fields.indices.filter { fields[$0] == field }
        guard let column = found.first else { return nil }
        guard found.count == 1 else {
            throw Problem(
                column: found[1], "column \(column + 1) holds the \(field) too. Rename or remove one of them."
            )
        }
        let unit = titles[column].drop { !"([".contains($0) }.lowercased().filter { $0.isLetter || $0 == "°" }
        if field == .time, !unit.isEmpty, unit != "s", !unit.hasPrefix("sec") {
            throw Problem(
                column: column, "the time must be in seconds, not \(unit.quoted). Convert the column.")
        }
        if unit == "°" || unit.hasPrefix("deg") {
            throw Problem(column: column, "the angles are in degrees. \(Problem.radiansAdvice)")
        }
        return column
    }
}

/// What is wrong with a row, and in which column, counted from 0.
struct Problem: Error {
    static let radiansAdvice = "Tiltwire takes radians: multiply the angles by π/180."

    let column: Int?
    let message: String

    init(column: Int? = nil, _ message: String) {
        self.column = column
        self.message = message
    }
}
