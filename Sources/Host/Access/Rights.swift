import Basics
import Commands

extension Set<Right> {
    package init(named names: [String]) throws(Failure) {
        let known = Right.allCases.map(\.rawValue)
        let choices = "The rights are \(Right.allCases.names)."
        guard !names.isEmpty else { throw Failure(.badArguments, "Name at least one right. \(choices)") }
        self.init(
            try names.map { name throws(Failure) in
                guard let right = Right(rawValue: name.trimmed.lowercased()) else {
                    let hint = suggestion(for: name, among: known)
                    throw Failure(.badArguments, "\(name.quoted) is not a right.\(hint) \(choices)")
                }
                return right
            })
    }

    /// From the weakest to the strongest.
    package var listed: [Right] { Right.allCases.filter(contains) }
}

extension [Right] {
    package var names: String { map(\.rawValue).joined(separator: ", ") }
}
