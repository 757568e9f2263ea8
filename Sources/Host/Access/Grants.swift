import Basics
import Commands

/// Rights, each of which lasts for good or until a date. So a passing link neither cuts a lasting right short, nor
/// makes its own last. Dates are in seconds since 1970.
package struct Grants: Equatable, Sendable {
    private static let never = Int.max

    private var ends: [Right: Int]

    package init(_ rights: Set<Right>, until end: Int? = nil) {
        ends = Dictionary(uniqueKeysWithValues: rights.map { ($0, end ?? Self.never) })
    }

    package var rights: Set<Right> { Set(ends.keys) }
    /// When the first right ends, if any does.
    var firstEnd: Int? { ends.values.filter { $0 != Self.never }.min() }
    /// When the last right ends, if all do.
    package var lastEnd: Int? { ends.values.max().flatMap { $0 == Self.never ? nil : $0 } }
    /// By name, the rights that end. Nil if none does.
    var endsByName: [String: Int]? {
        let passing = ends.filter { $0.value != Self.never }.map { ($0.key.rawValue, $0.value) }
        return passing.isEmpty ? nil : Dictionary(uniqueKeysWithValues: passing)
    }

    /// What is left of them.
    func at(_ date: Seconds) -> Grants {
        var left = self
        left.ends = ends.filter { date < Seconds($0.value) }
        return left
    }

    /// Whether these allow all that the others do, for at least as long.
    func cover(_ others: Grants) -> Bool {
        others.ends.allSatisfy { right, end in ends.contains { $0.key.includes(right) && $0.value >= end } }
    }

    mutating func add(_ others: Grants) { ends.merge(others.ends, uniquingKeysWith: max) }

    /// A right that stays keeps its end, and a new one ends with the last, so that a guest stays a guest.
    mutating func replace(with rights: Set<Right>) {
        let last = lastEnd ?? Self.never
        ends = Dictionary(uniqueKeysWithValues: rights.map { ($0, ends[$0] ?? last) })
    }
}

extension Grants {
    /// As in `gamepad=1800000000,relay`.
    var stored: String {
        rights.listed.map { ends[$0] == Self.never ? $0.rawValue : "\($0)=\(ends[$0] ?? 0)" }.joined(
            separator: ",")
    }

    init(stored: String) {
        ends = [:]
        for parts in stored.split(separator: ",").map({ $0.split(separator: "=") }) {
            guard let right = parts.first.flatMap({ Right(rawValue: String($0)) }) else { continue }
            ends[right] = parts.count == 1 ? Self.never : Int(parts[1]) ?? 0
        }
    }
}
