/// Two upper limits.
package struct Target: Codable, Equatable, Sendable {
    package var required: Double
    package var goal: Double

    package static let zero = Target(required: 0, goal: 0)

    package init(required: Double, goal: Double) {
        self.required = required
        self.goal = goal
    }
}

/// A result beside its target.
struct Check {
    enum Verdict: String {
        case goal = "goal met"
        case required = "required met"
        case missed = "MISSED"
    }

    let name: String
    let value: Double
    let target: Target

    var verdict: Verdict { value <= target.goal ? .goal : value <= target.required ? .required : .missed }
}
