import CSQLite
import Glibc
import Posix

/// What a data folder's database holds, read without making, locking for long or changing any file.
package enum Inspection: Sendable {
    case sound(version: Int, relays: [SavedRelay], certificates: [UInt8]?)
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
            self = .sound(version: 0, relays: [], certificates: nil)
        } else {
            self = Self.read(path)
        }
    }

    /// Even a reader makes a journal and its index, or writes to the index, unless it is told not to.
    private static func read(_ path: String) -> Inspection {
        let (hasJournal, hasIndex) = (access(path + "-wal", F_OK) == 0, access(path + "-shm", F_OK) == 0)
        let database = Database(
            reading: path,
            parameters: !hasJournal ? "immutable=1" : hasIndex ? "readonly_shm=1" : "vfs=unix-none")
        do {
            // This keeps the index in memory.
            if hasJournal, !hasIndex { try database.execute(script: "PRAGMA locking_mode = EXCLUSIVE") }
            let version = try database.rows("PRAGMA user_version") { $0[0] as Int }.first ?? 0
            guard (0...Database.schemaVersion).contains(version) else { return .newer(version: version) }
            guard try database.rows("PRAGMA integrity_check(1)", read: { $0[0] as String }) == ["ok"] else {
                return .damaged(cause: "it fails SQLite's integrity check")
            }
            // The first two steps of the schema make these tables.
            return .sound(
                version: version, relays: version >= 2 ? try database.savedRelays() : [],
                certificates: version >= 1 ? try database.savedCertificates() : nil)
        } catch {
            let (code, cause) = database.lastError
            let isDamage = [SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR].contains(code)
            return isDamage ? .damaged(cause: cause) : .unreadable(cause: cause)
        }
    }
}
