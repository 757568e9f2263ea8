import Basics

package enum Right: String, Codable, CaseIterable, Sendable {
    /// Work a gamepad, and nothing else.
    case gamepad
    /// Send input. It equals the keyboard.
    case control
    /// Pulse and read saved relays, by name only.
    case relay
    /// All of that, and manage relays and pairings.
    case admin

    package func includes(_ other: Right) -> Bool {
        self == other || self == .admin || (self, other) == (.control, .gamepad)
    }
}

extension Collection<Right> {
    package func allow(_ right: Right) -> Bool { contains { $0.includes(right) } }

    /// Whether they let a player at a gamepad, but not at the keyboard and the mouse.
    package var isPadsOnly: Bool { allow(.gamepad) && !allow(.control) }
}

/// Whoever can give a command.
package enum CallerID: Hashable, Sendable, CustomStringConvertible {
    /// Whoever may use the data folder, as the command line does.
    case owner
    case device(DeviceID)
    /// An open dashboard, by a random name.
    case dashboard(String)
    case token(id: Int, name: String)

    package var device: DeviceID? { if case .device(let id) = self { id } else { nil } }

    /// As the log names it.
    package var description: String {
        switch self {
        case .owner: "the command line"
        case .device(let id): "device \(id)"
        case .dashboard(let name): "dashboard \(name)"
        case .token(_, let name): "token \(name.quoted)"
        }
    }
}

/// Who gave a command, and when.
package struct Caller: Sendable {
    /// How long after it was given a command may still begin.
    package static let allowance: Seconds = 3

    package let id: CallerID
    package let rights: Set<Right>
    /// The `uptime()` at which the command was given, which may be well before it arrived.
    package let givenAt: Seconds
    /// The `uptime()` after which the command must not begin to act, as the caller has stopped expecting it.
    package let deadline: Seconds

    /// A caller's own deadline counts only if it is the earlier one. Without `givenAt`, none is too late.
    package init(
        _ id: CallerID, rights: Set<Right>, givenAt: Seconds = .infinity, deadline: Seconds = .infinity
    ) {
        (self.id, self.rights, self.givenAt) = (id, rights, givenAt)
        self.deadline = min(givenAt + Self.allowance, deadline)
    }

    package var device: DeviceID? { id.device }

    /// For the end of a sentence in the log that tells of a change.
    package var attribution: String { ", as \(id) asked" }
}
