import Basics

package enum Right: String, Codable, CaseIterable, Sendable {
    /// Send input. It equals the keyboard.
    case control
    /// Pulse and read saved relays, by name only.
    case relay
    /// All of that, and manage relays and pairings.
    case admin
}

extension Collection<Right> {
    package func allow(_ right: Right) -> Bool { contains(right) || contains(.admin) }
}

/// Who gave a command.
package struct Caller: Sendable {
    /// How long after it was given a command may still begin.
    package static let allowance: Seconds = 3

    package let rights: Set<Right>
    /// The id of the paired device, dashboard or token; nil for the data folder's owner.
    package let device: String?
    /// The token's name, if it is one.
    package let token: String?
    /// The `uptime()` at which the command was given, which may be well before it arrived.
    package let givenAt: Seconds
    /// The `uptime()` after which the command must not begin to act, as the caller has stopped expecting it.
    package private(set) var deadline: Seconds

    /// The paired device as the sessions know it. A dashboard is none.
    package var player: Int? { device.flatMap { Int($0) } }

    /// As the log names it; nil for the data folder's owner.
    package var title: String? {
        token.map { "token \($0.quoted)" } ?? device.map { "device \($0.printable)" }
    }

    /// For the end of a sentence in the log that tells of a change.
    package var attribution: String { ", as \(title ?? "the command line") asked" }

    package init(rights: Set<Right>, device: String? = nil, token: String? = nil, deadline: Seconds) {
        self.init(rights: rights, device: device, token: token, givenAt: deadline - Self.allowance)
        self.deadline = deadline
    }

    package init(rights: Set<Right>, device: String? = nil, token: String? = nil, givenAt time: Seconds) {
        (self.rights, self.device, self.token) = (rights, device, token)
        (givenAt, deadline) = (time, time + Self.allowance)
    }

    /// A caller's own deadline can only be the earlier one.
    package func limited(to own: Seconds) -> Caller {
        var caller = self
        caller.deadline = min(deadline, own)
        return caller
    }
}
