import Basics

/// Several actions on one button, joined with + as the keys of a chord are.
extension Action {
    private static let layerNameLimit = 20

    /// Reads an action in any letter case, and returns it with its usual spelling.
    package static func read(_ text: String) throws(Failure) -> (action: Action, spelling: String) {
        let pieces = text.split(separator: "+", omittingEmptySubsequences: false).map(String.init)
        guard pieces.count > 1, !pieces.allSatisfy(isKey) else { return try readOne(text) }
        guard pieces.count <= chordLimit else {
            throw Failure(.badArguments, "\(text.quoted) has more than the limit of \(chordLimit) parts.")
        }
        // The keys make one chord, in the place of the first.
        var written = pieces.filter { !isKey($0) }
        if let first = pieces.firstIndex(where: isKey) {
            written.insert(pieces.filter(isKey).joined(separator: "+"), at: first)
        }
        let parts = try written.map(readOne)
        if let part = parts.first(where: { $0.action.kind != .button }) {
            throw Failure(
                .badArguments,
                "\(part.spelling.quoted) is no button, so + joins nothing to it. Give the control a 'touch'.")
        }
        guard parts.count(where: \.action.runsCommand) <= 1 else {
            throw Failure(
                .badArguments, "\(text.quoted) has more than one command, and a press runs one at most.")
        }
        return (.several(parts.map(\.action)), parts.map(\.spelling).joined(separator: "+"))
    }

    package static func layerName(_ text: String) throws(Failure) -> String {
        let name = text.trimmed.lowercased()
        guard (1...layerNameLimit).contains(name.count),
            name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "-_".contains($0)) })
        else {
            throw Failure(
                .badArguments,
                "\(text.quoted) is no name for a layer. Use 1 to \(layerNameLimit) of a to z, 0 to 9, - and _."
            )
        }
        return name
    }

    package var parts: [Action] { if case .several(let parts) = self { parts } else { [self] } }

    package var takesTurbo: Bool {
        switch self {
        case .chord, .scroll: true
        default: false
        }
    }
}
