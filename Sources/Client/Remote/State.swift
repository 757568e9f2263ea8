import Basics

extension RemoteControl {
    /// Where a remote control is on its way to a host. ``RemoteControl/leave()`` ends any state at once.
    public enum State: Equatable, Sendable {
        /// Nothing runs. This is the first state.
        case menu
        /// Looking for hosts, for as long as there is none. A lone host is used without asking.
        case browsing
        /// There were several hosts: give one to ``RemoteControl/select(_:)``. The list follows the network.
        case selecting([Host])
        /// Finding the host's addresses.
        case resolving(Host)
        /// No host could be looked for, found or reached. Nothing runs.
        case noService(Problem)
        /// Trying each of the host's addresses in turn, and pairing if need be.
        case connecting(address: String)
        /// The host has fallen silent, and releases all that was held. A native connection keeps trying until it
        /// is left; a classic one has given up.
        case timeout(isRetrying: Bool)
        /// The host has turned this client away. Nothing runs.
        case disconnected(Problem)
        /// Input reaches the host.
        case connected(Connection)
    }

    /// A host that announces itself, or that a link or an address names.
    public struct Host: Hashable, Sendable {
        /// It can come from the network, so escape it before it reaches a terminal.
        public let name: String
    }

    /// A session with a host.
    public struct Connection: Equatable, Sendable {
        /// The address and port that answered.
        public let address: String
        /// True for the native protocol. The classic protocol is not authenticated, and can lose a press.
        public let isSecure: Bool
    }

    /// What the host has for the player. All is zero unless a native connection is open.
    public struct Feedback: Equatable, Sendable {
        /// The player's gamepad number, from 1; 0 for none.
        public internal(set) var gamepad = 0
        /// The strength of the heavy motor, from 0 to 1.
        public internal(set) var strongRumble = 0.0
        /// The strength of the light motor, from 0 to 1.
        public internal(set) var weakRumble = 0.0
    }

    /// Why there is no connection.
    public struct Problem: Error, Equatable, CustomStringConvertible {
        /// What a program can do about it.
        public enum Kind: Sendable {
            /// The text is no link, or no address.
            case badArgument
            /// Trying again later may help.
            case unreachable
            /// The host takes neither the link nor a remembered key. It needs a new link.
            case notPaired
            /// Anything else, such as a full host or a full disk.
            case other
        }

        package let failure: Failure

        /// What kind of problem it is.
        public var kind: Kind {
            switch failure.code {
            case .badArguments: .badArgument
            case .unreachable: .unreachable
            case .unauthenticated: .notPaired
            default: .other
            }
        }

        /// The cause and the cure, for a person.
        public var description: String { failure.message }
    }
}
