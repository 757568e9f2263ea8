import Basics

/// The operands and options that a command was given. Each typed reader names the option when it refuses.
package struct Invocation: Sendable {
    package internal(set) var operands: [String] = []
    var values: [String: [String]] = [:]

    package func has(_ option: String) -> Bool { values[option] != nil }
    package func text(_ option: String) -> String? { values[option]?.last }

    /// Every value of the option. `expected` completes the sentence "--option takes …".
    package func all<Value>(
        _ option: String, expected: String, _ convert: (String) -> Value?
    ) throws(Failure) -> [Value] {
        try values[option, default: []].map { text throws(Failure) in
            guard let value = convert(text) else {
                throw Failure(.badArguments, "\(option) takes \(expected), not \(text.quoted).")
            }
            return value
        }
    }

    package func value<Value>(
        _ option: String, expected: String, _ convert: (String) -> Value?
    ) throws(Failure) -> Value? {
        try all(option, expected: expected, convert).last
    }

    package func integer<Value: FixedWidthInteger>(
        _ option: String, in range: ClosedRange<Value>
    ) throws(Failure) -> Value? {
        try value(option, expected: "a whole number from \(range.lowerBound) to \(range.upperBound)") {
            Value($0).flatMap { range.contains($0) ? $0 : nil }
        }
    }

    package func number(_ option: String, in range: ClosedRange<Double>) throws(Failure) -> Double? {
        let bounds = [range.lowerBound, range.upperBound].map { $0 == $0.rounded() ? $0.fixed(0) : "\($0)" }
        return try value(option, expected: "a number from \(bounds[0]) to \(bounds[1])") {
            Double($0).flatMap { range.contains($0) ? $0 : nil }
        }
    }

    package func choice<Value: CaseIterable & RawRepresentable<String>>(
        _ option: String
    ) throws(Failure) -> Value? {
        try value(option, expected: Value.allCases.map(\.rawValue).joined(separator: " or ")) {
            Value(rawValue: $0.lowercased())
        }
    }
}
