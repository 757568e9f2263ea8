import Basics

/// A value of a profile's JSON, with the path that errors call it by.
struct JSONField {
    let path: String
    let value: JSONValue

    func refusal(_ problem: String) -> Failure {
        Failure(.badArguments, "\(path.isEmpty ? "The profile" : path): \(problem)")
    }

    func wrong(expected: String) -> Failure {
        refusal("expected \(expected), not \(value.json.prefix(80).printable).")
    }

    /// An object's members under the spelling in `known`, whatever their letter case. A null counts as absent.
    func members(_ known: [String]) throws(Failure) -> [String: JSONField] {
        guard case .object(let given) = value else {
            throw wrong(expected: "an object with \(known.prefix(3).joined(separator: ", ")) and so on")
        }
        var found: [String: JSONField] = [:]
        for (typed, member) in given.sorted(by: { $0.key < $1.key }) where member != .null {
            let exact = known.contains(typed) ? typed : nil
            guard let name = exact ?? known.first(where: { $0.lowercased() == typed.trimmed.lowercased() })
            else {
                throw refusal("there is no field \(typed.quoted).\(suggestion(for: typed, among: known))")
            }
            guard found[name] == nil else { throw refusal("the field '\(name)' is given twice.") }
            found[name] = JSONField(path: path.isEmpty ? name : "\(path).\(name)", value: member)
        }
        return found
    }

    func required(_ name: String, among members: [String: JSONField]) throws(Failure) -> JSONField {
        guard let member = members[name] else { throw refusal("the field '\(name)' is missing.") }
        return member
    }

    func text(length: ClosedRange<Int>) throws(Failure) -> String {
        // One character can be made of any number of marks, so the bytes are bounded too.
        guard case .text(let text) = value, text.utf8.count <= 16 * length.upperBound,
            length.contains(text.count)
        else {
            throw wrong(expected: "text of \(length.lowerBound) to \(length.upperBound) characters")
        }
        return text
    }

    func number(in range: ClosedRange<Double>) throws(Failure) -> Double {
        guard let number, range.contains(number) else {
            throw wrong(
                expected:
                    "a number from \(JSONValue.number(range.lowerBound).json) to \(JSONValue.number(range.upperBound).json)"
            )
        }
        return number
    }

    func integer(in range: ClosedRange<Int>) throws(Failure) -> Int {
        guard let whole = number.flatMap(Int.init(exactly:)), range.contains(whole) else {
            throw wrong(expected: "a whole number from \(range.lowerBound) to \(range.upperBound)")
        }
        return whole
    }

    func flag() throws(Failure) -> Bool {
        guard case .bool(let flag) = value else { throw wrong(expected: "true or false") }
        return flag
    }

    /// The choice as `choices` spell it.
    func choice(_ choices: [String]) throws(Failure) -> String {
        guard case .text(let text) = value, choices.contains(text.trimmed.lowercased()) else {
            throw wrong(expected: "one of \(choices.joined(separator: ", "))")
        }
        return text.trimmed.lowercased()
    }

    /// As `#rrggbb` in small letters, from that or from `#rgb`.
    func colour() throws(Failure) -> String {
        guard case .text(let given) = value, case let text = given.trimmed.lowercased(), text.hasPrefix("#"),
            [4, 7].contains(text.utf8.count), text.dropFirst().allSatisfy({ $0.isASCII && $0.isHexDigit })
        else { throw wrong(expected: "a colour such as \"#5cf2b0\"") }
        return text.count == 7 ? text : "#" + text.dropFirst().map { "\($0)\($0)" }.joined()
    }

    /// Quotes around a number leave no doubt of what is meant.
    private var number: Double? {
        switch value {
        case .number(let number): number
        case .text(let text): Double(text.trimmed)
        default: nil
        }
    }
}
