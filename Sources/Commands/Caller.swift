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
    package let rights: Set<Right>
    /// The paired device's id; nil for the data folder's owner.
    package let device: String?
    /// The `uptime()` after which the command must not begin to act, as the caller has stopped expecting it.
    package let deadline: Seconds

    /// The paired device as the sessions know it. A dashboard is none.
    package var player: Int? { device.flatMap { Int($0) } }

    package init(rights: Set<Right>, device: String? = nil, deadline: Seconds) {
        self.rights = rights
        self.device = device
        self.deadline = deadline
    }
}
