import Basics
import Glibc
import Posix

extension Database {
    /// Step N takes a database from version N to N + 1. A released step never changes: add another.
    private static let migrations = [
        settingsTable,
        relaysTable,
        devicesTable,
        nativeKeyColumn,
        knownHostsTable,
        profileTables,
        tokenTables,
        calibrationColumns,
        profileFactsTable,
    ]

    package static var schemaVersion: Int { migrations.count }

    func migrate(in folder: DataFolder) throws {
        guard try storedVersion() < Self.schemaVersion else { return }
        // Switching to WAL ignores the busy time-out, so first runs that race take turns.
        let turn = try Descriptor(path: folder.path, flags: O_RDONLY | O_DIRECTORY)
        try systemCall { flock(turn.raw, LOCK_EX) }
        defer { flock(turn.raw, LOCK_UN) }
        try execute(script: "PRAGMA journal_mode = WAL")
        try transaction {
            for step in Self.migrations.dropFirst(try storedVersion()) { try execute(script: step) }
            try execute(script: "PRAGMA user_version = \(Self.schemaVersion)")
        }
        try? checkpoint()
    }

    private func storedVersion() throws -> Int {
        let version = try rows("PRAGMA user_version") { $0[0] as Int }.first ?? 0
        guard (0...Self.schemaVersion).contains(version) else {
            throw Failure(
                .failed,
                "The database \(path.printable) has schema version \(version), from a newer Tiltwire; "
                    + "this one reads up to \(Self.schemaVersion). Upgrade Tiltwire. The file is untouched.")
        }
        return version
    }
}
