import Basics
import Commands

/// A script's key to the commands.
package struct Token: Sendable {
    package static let revoked = Failure(
        .unauthenticated, "That token is unknown or revoked. Make one with 'tiltwire token create'.")
    private static let nameLimit = 40

    /// No other token has had it, or ever will.
    let number: Int
    let name: String
    package let rights: Set<Right>
    /// In seconds since 1970.
    let createdAt: Int
    /// The SHA-256 of the token. The token itself is never stored.
    let hash: [UInt8]

    package var id: CallerID { .token(id: number, name: name) }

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

/// One entry in the result of `token.list`, and the result of `token.create`.
package struct ListedToken: Codable, Sendable {
    package let name: String
    package let rights: [Right]
    /// In seconds since 1970.
    package let createdAt: Int
    /// Told once, by `token.create`.
    package let token: String?

    init(_ token: Token, text: String? = nil) {
        (name, rights, createdAt, self.token) = (token.name, token.rights.listed, token.createdAt, text)
    }
}
