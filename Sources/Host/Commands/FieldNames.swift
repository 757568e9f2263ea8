import Basics
import CJansson

extension JSON {
    /// The names in a request's object. One that is given twice is refused, since either value may be meant.
    package static func fieldNames(in json: [UInt8]) throws(Failure) -> [String] {
        let names = Array(try decode([String: Unread].self, from: json).keys)
        // JSONDecoder does not notice a repeat.
        var fault = json_error_t()
        let root = json_loadb(
            json.map(CChar.init(truncatingIfNeeded:)), json.count,
            Int(JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL),
            &fault)
        json_delete(root)
        guard root == nil, json_error_code(&fault) == json_error_duplicate_key else { return names }
        throw Failure(.badArguments, "The JSON gives a field twice, at byte \(fault.position). Keep one.")
    }

    /// Reads an object that may hold no fields but `known`. `subject` is what the error calls its receiver.
    package static func decode<Value: Decodable>(
        from json: [UInt8], only known: [String], for subject: String
    ) throws(Failure) -> Value {
        try refuseUnknown("field", in: fieldNames(in: json), known: known, of: subject)
        return try decode(from: json)
    }

    private struct Unread: Decodable {
        init(from decoder: any Decoder) {}
    }
}
