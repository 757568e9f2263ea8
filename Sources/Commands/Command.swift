import Basics

/// One entry of the router's table.
package struct Command: Sendable {
    /// One entry in the result of `commands`.
    package struct Listing: Codable, Sendable {
        package let name: String
        /// A right's name, or `any`.
        package let right: String
        package let summary: String
    }

    package let name: String
    /// Nil if any paired caller may give it.
    package let right: Right?
    package let summary: String
    /// Reads the arguments, and returns the work that is to be done with them.
    let bind: @Sendable ([UInt8], Caller) throws(Failure) -> () throws -> [UInt8]

    /// `work` runs on a worker thread, never on the input loop, so it may wait for a disk or a relay.
    package init<Arguments: Decodable & SendableMetatype, Reply: Encodable & SendableMetatype>(
        _ name: String, right: Right?, summary: String,
        work: @escaping @Sendable (Arguments, Caller) throws -> Reply
    ) {
        self.name = name
        self.right = right
        self.summary = summary
        bind = { json, caller throws(Failure) in
            let arguments: Arguments = try JSON.decode(from: json)
            return { try JSON.bytes(work(arguments, caller)) }
        }
    }

    var listing: Listing { Listing(name: name, right: right?.rawValue ?? "any", summary: summary) }
}
