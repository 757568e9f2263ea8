/// The candidate that `typed` was most likely meant to be, if any is close.
package func closestMatch(to typed: String, among candidates: [String]) -> String? {
    let letters = Array(typed.lowercased().prefix(64))
    let scored = candidates.map { (name: $0, distance: editDistance(letters, Array($0.lowercased()))) }
    guard let best = scored.min(by: { $0.distance < $1.distance }) else { return nil }
    return best.distance <= max(1, best.name.count / 3) ? best.name : nil
}

/// A sentence to append to an error, or nothing if no candidate is close.
package func suggestion(for typed: String, among candidates: [String]) -> String {
    closestMatch(to: typed, among: candidates).map { " Did you mean \($0.quoted)?" } ?? ""
}

/// A name that was ignored would let a default act in place of what was asked for.
package func refuseUnknown(
    _ kind: String, in given: some Sequence<String>, known: [String], of subject: String
) throws(Failure) {
    guard let unknown = given.filter({ !known.contains($0) }).min() else { return }
    throw Failure(
        .badArguments,
        "\(subject) has no \(kind) \(unknown.quoted), so nothing was done.\(suggestion(for: unknown, among: known)) "
            + "It takes \(known.isEmpty ? "none" : known.map(\.quoted).joined(separator: ", ")).")
}

/// Swapping two neighbours counts as one edit, since that is the commonest slip.
private func editDistance(_ left: [Character], _ right: [Character]) -> Int {
    var rows = [Array(0...right.count)]
    for (i, letter) in left.enumerated() {
        var row = [i + 1]
        for (j, other) in right.enumerated() {
            var cost = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (letter == other ? 0 : 1))
            if i > 0, j > 0, letter == right[j - 1], left[i - 1] == other {
                cost = min(cost, rows[i - 1][j - 1] + 1)
            }
            row.append(cost)
        }
        rows.append(row)
    }
    return rows[left.count][right.count]
}
