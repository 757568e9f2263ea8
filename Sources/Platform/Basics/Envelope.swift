extension JSON {
    /// Joins values that are JSON already, and need not be read again. The names are the program's own.
    package static func object(_ members: [(name: String, json: [UInt8])]) -> [UInt8] {
        Array("{".utf8) + members.map { Array("\"\($0.name)\":".utf8) + $0.json }.joined(separator: ",".utf8)
            + Array("}".utf8)
    }

    /// How every route tells the end of a call: `result` or `error`, after any other members.
    package static func object(
        _ members: [(name: String, json: [UInt8])] = [], outcome: Result<[UInt8], Failure>
    ) -> [UInt8] {
        switch outcome {
        case .success(let json): object(members + [("result", json)])
        case .failure(let failure): object(members + [("error", (try? bytes(failure)) ?? [])])
        }
    }
}

extension Failure {
    /// As a command prints it on standard output.
    package var report: String { (try? JSON.text(["error": self])) ?? "" }
}
