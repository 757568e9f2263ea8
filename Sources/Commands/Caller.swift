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
    /// The `uptime()` after which the command must not begin to act, as the caller has stopped expecting it.
    package let deadline: Seconds

    /// The paired device as the sessions know it. A dashboard is none.
    package var player: Int? { device.flatMap { Int($0) } }

    /// As the log names it; nil for the data folder's owner.
    package var title: String? {
        token.map { "token \($0.quoted)" } ?? device.map { "device \($0.printable)" }
    }

    package init(rights: Set<Right>, device: String? = nil, token: String? = nil, deadline: Seconds) {
        self.rights = rights
        self.device = device
        self.token = token
        self.deadline = deadline
    }

    package init(rights: Set<Right>, device: String? = nil, token: String? = nil, givenAt time: Seconds) {
        self.init(rights: rights, device: device, token: token, deadline: time + Self.allowance)
    }
}
