import FoundationEssentials

/// JSON with the project's conventions: sorted keys, and errors that name the place.
package enum JSON {
    /// On one line.
    package static func bytes(_ value: some Encodable) throws -> [UInt8] {
        try encode(value, formatting: [])
    }

    /// Indented, for a terminal.
    package static func text(_ value: some Encodable) throws -> String {
        String(decoding: try encode(value, formatting: .prettyPrinted), as: UTF8.self)
    }

    package static func decode<Value: Decodable>(
        _ type: Value.Type = Value.self, from bytes: [UInt8]
    ) throws(Failure) -> Value {
        do {
            return try JSONDecoder().decode(type, from: Data(bytes))
        } catch let error as DecodingError {
            throw Failure(.badArguments, explain(error))
        } catch {
            throw Failure(wrapping: error)
        }
    }

    private static func encode(
        _ value: some Encodable, formatting: JSONEncoder.OutputFormatting
    ) throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = formatting.union([.sortedKeys, .withoutEscapingSlashes])
        return Array(try encoder.encode(value))
    }

    private static func explain(_ error: DecodingError) -> String {
        switch error {
        case .keyNotFound(let key, let context):
            "\(place(context.codingPath + [key])) is missing."
        case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
            "\(place(context.codingPath)) is wrong: \(context.debugDescription.prefix(200).printable)"
        @unknown default:
            "The JSON cannot be read."
        }
    }

    private static func place(_ path: [any CodingKey]) -> String {
        let steps = path.map { key in key.intValue.map { "[\($0)]" } ?? ".\(key.stringValue)" }
        return path.isEmpty ? "The JSON" : "The field \(steps.joined().drop { $0 == "." }.quoted)"
    }
}

/// The arguments or the result of a command that has none: `{}`.
package struct Empty: Codable, Sendable {
    package init() {}
}
