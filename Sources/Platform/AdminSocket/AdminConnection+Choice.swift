import Basics
import Glibc
import Posix
import Store

/// Chooses between the user's own host, the system service and neither. The choice is made before anything is
/// sent, and a command that one of them was given is never offered to another.
extension AdminConnection {
    /// Set, it leaves only the user's own host and data, or only the system service.
    package enum Scope: String {
        case user, system

        package static let variable = "TILTWIRE_SCOPE"

        /// Nil unless one is set.
        package static func chosen() throws(Failure) -> Scope? {
            guard let text = environment(variable) else { return nil }
            guard let scope = Scope(rawValue: text) else {
                throw Failure(.badArguments, "\(variable) takes user or system, not \(text.quoted).")
            }
            return scope
        }
    }

    /// The host that is to run a command. Nil if it is to run here, on the user's own data, where no host can then
    /// start until this process ends.
    package static func find(prefersOwnRelays: Bool = false) throws -> AdminConnection? {
        repeat {
            let host = try find(isAboutRelays: prefersOwnRelays) {
                remark("Using your own data. \($0)")
            }
            if let host { return host }
        } while try !DataFolder.current.lockForCommand()
        return nil
    }

    /// The host that the doctor examines. A system service that we may not reach is an error, since it holds
    /// the ports.
    package static func toExamine() throws -> AdminConnection? {
        let scope = try Scope.chosen()
        if scope == .system { return try insistOnSystemService() }
        if let own = try AdminConnection(in: .current) { return own }
        guard scope == nil else { return nil }
        switch try SystemService.connect() {
        case .open, .forbidden: return try insistOnSystemService()
        case .absent, .stopped: return nil
        }
    }

    /// For commands that mean nothing without a host.
    package static func required(hint: String = "") throws -> AdminConnection {
        var obstacle = ""
        if let connection = try find(isAboutRelays: false, passedOver: { obstacle = " " + $0 }) {
            return connection
        }
        throw Failure(
            .unreachable,
            "No host is running on the data folder \(DataFolder.current.path.printable).\(hint) "
                + "Start one with 'tiltwire host'.\(obstacle)")
    }

    /// `passedOver` is told why a system service that exists is not the one.
    private static func find(isAboutRelays: Bool, passedOver: (String) -> Void) throws -> AdminConnection? {
        let scope = try Scope.chosen()
        if scope == .system { return try insistOnSystemService() }
        if let own = try AdminConnection(in: .current) { return own }
        guard scope == nil, SystemService.exists, !SystemService.isThisUser else { return nil }
        // Otherwise the door that a name stands for would depend on which host happens to be running.
        if isAboutRelays, try hasOwnRelays() {
            passedOver(
                "You have saved relays yourself; \(Scope.variable)=system reaches the system service's.")
            return nil
        }
        let state = try SystemService.connect()
        guard case .open(let service) = state else {
            // Its data is what a member means, and their own would take the command without a word.
            guard !SystemService.admitsThisUser else {
                throw Failure(
                    .unreachable,
                    "\(state.obstacle ?? SystemService.stopped) Nothing was done. To use your own data in its "
                        + "place, set \(Scope.variable)=user.")
            }
            state.obstacle.map(passedOver)
            return nil
        }
        remark("Using the system service.")
        return service
    }

    private static func insistOnSystemService() throws(Failure) -> AdminConnection {
        switch try SystemService.connect() {
        case .open(let service): return service
        case .forbidden: throw SystemService.forbidden
        case .stopped: throw Failure(.unreachable, SystemService.stopped)
        case .absent:
            throw Failure(
                .unreachable, "The system service is not running.",
                cure: "Start it with 'sudo systemctl enable --now tiltwire'.")
        }
    }

    /// A database that cannot be read is an error: it may hold a relay of the same name.
    private static func hasOwnRelays() throws -> Bool {
        let path = DataFolder.current.file(Database.fileName)
        switch Inspection(of: path) {
        case .sound(_, let relays, _): return !relays.isEmpty
        case .empty: return false
        case .inaccessible where access(path, F_OK) != 0: return false
        default:
            throw Failure(
                .failed,
                "Cannot read \(path.printable), which may hold relays of yours. Run 'tiltwire doctor'.")
        }
    }

    /// Only for a person, since cron would mail it.
    private static func remark(_ text: String) {
        if Console.messages.isTerminal { Console.messages.print(text) }
    }
}
