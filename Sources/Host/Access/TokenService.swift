import Basics
import Commands
import Events
import Glibc
import Posix
import Store

private struct Named: Decodable {
    let name: String
    let rights: [String]?
}

/// The tokens. They are checked against memory, so any thread may ask.
package final class TokenService: Sendable {
    private static let limit = 64

    package let idempotency: IdempotencyStore
    private let database: Database
    /// Never held while waiting for the disk.
    private let tokens: Monitor<[Token]>
    /// Makes changes take turns, so that memory and disk end up alike.
    private let saving = Monitor(())
    private let host: HostContext?

    package init(database: Database, host: HostContext? = nil) throws {
        (self.database, self.host) = (database, host)
        idempotency = IdempotencyStore(database: database)
        tokens = Monitor(try database.savedTokens())
    }

    private var all: [Token] { tokens.update { $0 } }

    package func token(_ id: CallerID) -> Token? { all.first { $0.id == id } }

    package func token(withText text: String) -> Token? {
        let hash = Secret.hash(text)
        return all.first { $0.hash == hash }
    }

    /// Reads the tokens again once `replace` has changed them on the disk.
    package func reload(after replace: () throws -> Void) throws {
        try saving.update { _ in
            try replace()
            let saved = try database.savedTokens()
            tokens.update { $0 = saved }
        }
    }

    package static func commands(on tokens: @escaping Provider<TokenService>) -> [Command] {
        [
            Command(
                "token.create", right: .admin, summary: "Make a token, and tell it this once",
                takes: ["name", "rights"], returnsSecret: true, worksOffline: .onOwnData
            ) {
                (given: Named, caller) in
                try tokens().create(given.name, rights: Set(named: given.rights ?? []), for: caller)
            },
            Command(
                "token.list", right: .admin, summary: "List the tokens' names and rights",
                worksOffline: .onOwnData
            ) {
                (_: Empty, _) in try tokens().all.map { ListedToken($0) }
            },
            Command(
                "token.revoke", right: .admin, summary: "End a token at once", takes: ["name"],
                worksOffline: .onOwnData
            ) {
                (given: Named, caller) in
                try tokens().revoke(given.name, for: caller)
                return Empty()
            },
        ]
    }

    private func create(_ name: String, rights: Set<Right>, for caller: Caller) throws -> ListedToken {
        try Token.check(name: name)
        // The prefix lets a search find a token that has leaked.
        let text = "tiltwire_" + Secret.hexadecimal(bytes: 32)
        let token = try saving.update { _ in
            let token = try database.transaction {
                try checkRoom(for: name, among: database.savedTokens())
                return try database.addToken(
                    name: name, rights: rights, createdAt: time(nil),
                    hash: Secret.hash(text))
            }
            tokens.update { $0.append(token) }
            return token
        }
        host?.log.write("Made the token \(name.quoted), with \(rights.listed.names)\(caller.attribution).")
        return ListedToken(token, text: text)
    }

    private func checkRoom(for name: String, among saved: [Token]) throws(Failure) {
        guard !saved.contains(where: { $0.name == name }) else {
            throw Failure(
                .badArguments, "A token is already named \(name.quoted). Revoke it, or choose another name.")
        }
        guard saved.count < Self.limit else {
            throw Failure(.badArguments, "There can be \(Self.limit) tokens at most. Revoke one first.")
        }
    }

    /// Cuts the token off before it turns to the disk, which may be slow or full.
    private func revoke(_ name: String, for caller: Caller) throws {
        func cutOff() {
            let revoked = tokens.update { all in all.firstIndex { $0.name == name }.map { all.remove(at: $0) }
            }
            guard let revoked else { return }
            if revoked.rights.allow(.admin) { host?.events.publish(.adminRevoked(revoked.id)) }
            host?.log.write("Revoked the token \(name.quoted)\(caller.attribution).")
        }
        cutOff()
        try saving.update { _ in
            // It may have been in the making until now.
            cutOff()
            let saved = try database.savedTokens()
            guard let token = saved.first(where: { $0.name == name }) else {
                let hint = suggestion(for: name, among: saved.map(\.name))
                throw Failure(
                    .notFound, "No token is named \(name.quoted).\(hint) See 'tiltwire token list'.")
            }
            do {
                try database.removeToken(token.number)
            } catch {
                throw Failure(
                    .failed, "\(error) Then revoke \(name.quoted) again, or a restart brings it back.")
            }
        }
    }
}
