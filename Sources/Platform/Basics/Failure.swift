/// An error meant for a person. The message says what failed, why, and what to do next.
package struct Failure: Error, Codable, Equatable, CustomStringConvertible {
    /// The kind of failure, as scripts see it in JSON and in the exit status.
    package enum Code: String, Codable, Sendable {
        case failed
        case busy
        case expired
        case conflict
        case badArguments = "bad_arguments"
        case unknownCommand = "unknown_command"
        case unreachable
        case notFound = "not_found"
        case unauthenticated
        case forbidden
        case outcomeUnknown = "outcome_unknown"
        case coolingDown = "cooling_down"
        case unsupported
        case declined
        case timedOut = "timed_out"
        case phoneLeft = "phone_left"

        package var exitStatus: Int32 {
            switch self {
            case .failed, .busy, .expired, .conflict, .unsupported, .declined, .timedOut: 1
            case .badArguments, .unknownCommand: 2
            case .unreachable, .phoneLeft: 3
            case .notFound: 4
            case .unauthenticated, .forbidden: 5
            case .outcomeUnknown: 6
            case .coolingDown: 7
            }
        }
    }

    package let code: Code
    package let message: String

    package init(_ code: Code, _ message: String) {
        self.code = code
        self.message = message
    }

    package init(wrapping error: any Error) {
        self = error as? Failure ?? Failure(.failed, "\(error)")
    }

    package var description: String { message }
}
