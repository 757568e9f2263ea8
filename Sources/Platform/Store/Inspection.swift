import CSQLite
import Glibc
import Posix

/// What a data folder's database holds, read without making, locking for long or changing any file.
package enum Inspection: Sendable {
    case sound(version: Int, relays: [SavedRelay], certificates: [UInt8]?)
    /// It holds no table, as does a copy that was made without its journal.
    case empty
    case newer(version: Int)
    case damaged(cause: String)
    case unreadable(cause: String)
    case inaccessible(Errno)

    package init(of path: String) {
        var file = stat()
        guard stat(path, &file) == 0, access(path, R_OK) == 0 else {
            self = .inaccessible(Errno(errno))
            return
        }
        if file.st_mode & S_IFMT != S_IFREG {
            self = .damaged(cause: "it is not a plain file")
        } else if file.st_size == 0 {
            // SQLite would delete a journal that lay beside it.
            self = .empty
        } else {
            self = Self.read(path)
        }
    }

    private static func read(_ path: String) -> Inspection {
        let database = Database(reading: path)
        do {
            let version = try database.rows("PRAGMA user_version") { $0[0] as Int }.first ?? 0
            guard (0...Database.schemaVersion).contains(version) else { return .newer(version: version) }
            guard try database.rows("PRAGMA integrity_check(1)", read: { $0[0] as String }) == ["ok"] else {
                return .damaged(cause: "it fails SQLite's integrity check")
            }
            guard version > 0 else { return .empty }
            // The first two steps of the schema make these tables.
            return .sound(
                version: version, relays: version >= 2 ? try database.savedRelays() : [],
                certificates: try database.savedCertificates())
        } catch {
            let (code, cause) = database.lastError
            let isDamage = [SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR].contains(code)
            return isDamage ? .damaged(cause: cause) : .unreadable(cause: cause)
        }
    }
}
