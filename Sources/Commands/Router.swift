import Basics

/// One entry of the router's table.
package struct Command: Sendable {
    package let name: String
    /// Nil if any paired caller may give it.
    package let right: Right?
    package let summary: String
    fileprivate let run: @Sendable ([UInt8], Caller) throws -> [UInt8]

    /// `work` runs on a worker thread, never on the input loop, so it may wait for a disk or a relay.
    package init<Arguments: Decodable & SendableMetatype, Reply: Encodable & SendableMetatype>(
        _ name: String, right: Right?, summary: String,
        work: @escaping @Sendable (Arguments, Caller) throws -> Reply
    ) {
        self.name = name
        self.right = right
        self.summary = summary
        run = { json, caller in try JSON.bytes(work(JSON.decode(from: json), caller)) }
    }
}

/// The one way in for every command, whoever gives it: a name and JSON in, JSON or a `Failure` out.
package struct Router: Sendable {
    package let commands: [Command]

    package init(_ commands: [Command]) { self.commands = commands }

    /// No JSON at all counts as `{}`.
    package func call(
        _ name: String, json: [UInt8], from caller: Caller, at now: Seconds
    ) -> Result<[UInt8], Failure> {
        guard let command = commands.first(where: { $0.name == name }) else {
            let hint = suggestion(for: name, among: commands.map(\.name))
            return .failure(Failure(.unknownCommand, "The host has no command \(name.quoted).\(hint)"))
        }
        if let right = command.right, !caller.rights.allow(right) {
            return .failure(
                Failure(.forbidden, "'\(name)' needs the \(right) right. Ask the host's owner for it."))
        }
        guard now <= caller.deadline else {
            return .failure(
                Failure(.expired, "'\(name)' reached the host too late, so nothing was done. Try again."))
        }
        return Result { try command.run(json.isEmpty ? Array("{}".utf8) : json, caller) }
            .mapError(Failure.init(wrapping:))
    }
}
