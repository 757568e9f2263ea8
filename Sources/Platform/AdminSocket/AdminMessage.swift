import Basics

/// What crosses the control socket: one call and one answer per connection, each a line of JSON.
package enum AdminMessage {
    /// The longest call, in bytes.
    package static let callLimit = 1 << 20
    package static let terminator = UInt8(ascii: "\n")

    package struct Call: Codable {
        package let command: String
        /// JSON, as text, so that it reaches the router as it was written.
        package let arguments: String?
        /// See `Caller.deadline`.
        package let deadline: Seconds?
    }

    struct Answer<Value: Decodable>: Decodable {
        let result: Value?
        let error: Failure?
    }

    package static func answer(_ outcome: Result<[UInt8], Failure>) -> [UInt8] {
        JSON.object(outcome: outcome) + [terminator]
    }
}
