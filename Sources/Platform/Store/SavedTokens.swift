/// A token as it is stored.
package struct SavedToken: Sendable {
    /// No other token has had it, or ever will.
    package let id: Int
    package let name: String
    package let rights: [String]
    /// In seconds since 1970.
    package let createdAt: Int
    /// The SHA-256 of the token. The token itself is never stored.
    package let hash: [UInt8]
}

extension Database {
    static let tokenTables = """
        CREATE TABLE tokens (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, rights TEXT NOT NULL,
            created_at INTEGER NOT NULL, hash BLOB NOT NULL UNIQUE
        ) STRICT;
        CREATE TABLE receipts (
            token INTEGER NOT NULL, key TEXT NOT NULL, made_at INTEGER NOT NULL, request BLOB NOT NULL,
            answer BLOB, has_failed INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (token, key)
        ) STRICT;
        CREATE INDEX receipts_by_age ON receipts (made_at)
        """

    /// The oldest first.
    package func savedTokens() throws -> [SavedToken] {
        try rows("SELECT id, name, rights, created_at, hash FROM tokens ORDER BY id", read: SavedToken.init)
    }

    package func addToken(name: String, rights: [String], createdAt: Int, hash: [UInt8]) throws -> SavedToken
    {
        try rows(
            "INSERT INTO tokens (name, rights, created_at, hash) VALUES (?, ?, ?, ?) RETURNING *", name,
            rights.joined(separator: ","), createdAt, hash, read: SavedToken.init)[0]
    }

    package func hasToken(_ id: Int) throws -> Bool {
        try !rows("SELECT 1 FROM tokens WHERE id = ?", id) { _ in }.isEmpty
    }

    package func removeToken(_ id: Int) throws {
        try transaction {
            try run("DELETE FROM tokens WHERE id = ?", id)
            try run("DELETE FROM receipts WHERE token = ?", id)
        }
    }
}

extension SavedToken {
    fileprivate init(_ row: Row) {
        self.init(
            id: row[0], name: row[1], rights: (row[2] as String).split(separator: ",").map(String.init),
            createdAt: row[3], hash: row[4])
    }
}
