/// JSON of any shape, for what is passed on unread or checked by hand.
package enum JSONValue: Codable, Equatable, Sendable {
    package static let nestingLimit = 16
    package static let tooDeep = Failure(
        .badArguments, "The JSON is nested deeper than the limit of \(nestingLimit) levels.")

    case null
    case bool(Bool)
    case number(Double)
    case text(String)
    case array([JSONValue])
    case object([String: JSONValue])

    package init(from decoder: any Decoder) throws {
        // A command's arguments may hold a whole file, one level down.
        guard decoder.codingPath.count <= Self.nestingLimit + 1 else { throw Self.tooDeep }
        let single = try decoder.singleValueContainer()
        if single.decodeNil() {
            self = .null
        } else if (try? decoder.unkeyedContainer()) != nil {
            self = .array(try single.decode([JSONValue].self))
        } else if (try? decoder.container(keyedBy: NoKey.self)) != nil {
            self = .object(try single.decode([String: JSONValue].self))
        } else if let flag = try? single.decode(Bool.self) {
            self = .bool(flag)
        } else if let number = try? single.decode(Double.self) {
            self = .number(number)
        } else {
            self = .text(try single.decode(String.self))
        }
    }

    package func encode(to encoder: any Encoder) throws {
        var single = encoder.singleValueContainer()
        switch self {
        case .null: try single.encodeNil()
        case .bool(let flag): try single.encode(flag)
        case .number(let number): try single.encode(number)
        case .text(let text): try single.encode(text)
        case .array(let items): try single.encode(items)
        case .object(let members): try single.encode(members)
        }
    }

    /// On one line, with sorted keys.
    package var json: String { String(decoding: (try? JSON.bytes(self)) ?? [], as: UTF8.self) }

    private enum NoKey: CodingKey {}
}
