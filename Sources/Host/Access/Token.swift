import Basics
import Commands
import Store

/// A script's key to the commands.
package struct Token: Sendable {
    package static let revoked = Failure(
        .unauthenticated, "That token is unknown or revoked. Make one with 'tiltwire token create'.")
    private static let nameLimit = 40

    let saved: SavedToken

    package var name: String { saved.name }
    package var rights: Set<Right> { Set(saved.rights.compactMap(Right.init)) }
    package var id: CallerID { .token(id: saved.id, name: name) }

    static func check(name: String) throws(Failure) {
        guard (1...nameLimit).contains(name.count), name.utf8.count <= 8 * nameLimit,
            name.trimmed.printable == name
        else {
            throw Failure(
                .badArguments,
                "A token's name is 1 to \(nameLimit) characters, without control characters or spaces at its "
                    + "ends, which \(name.quoted) is not.")
        }
    }
}

/// The arguments of `token.create`, and of `token.revoke`, which takes no rights.
package struct TokenArguments: Codable, Sendable {
    let name: String
    let rights: [String]?

    package init(name: String, rights: [String]? = nil) {
        self.name = name
        self.rights = rights
    }
}

/// One entry in the result of `token.list`, and the result of `token.create`.
package struct ListedToken: Codable, Sendable {
    package let name: String
    package let rights: [Right]
    /// In seconds since 1970.
    package let createdAt: Int
    /// Told once, by `token.create`.
    package let token: String?

    init(_ token: Token, text: String? = nil) {
        (name, rights, createdAt, self.token) = (token.name, token.rights.listed, token.saved.createdAt, text)
    }
}
