import Basics
import Commands
import Store

/// The arguments of `backup.restore`.
package struct StagedBackup: Codable, Sendable {
    let id: String

    package init(id: String) { self.id = id }
}

/// The id is a random file name in the data folder, so only someone who may write there can restore. `reload` must
/// call its argument, which replaces the stored data, and then bring what is in memory up to date.
func restoreCommand(
    in folder: DataFolder, database: Database, reload: @escaping @Sendable (() throws -> Void) throws -> Void
) -> Command {
    Command(
        "backup.restore", right: .admin, summary: "Take on the backup that 'tiltwire restore' has laid ready",
        takes: ["id"], timeLimit: 60
    ) { (staged: StagedBackup, _) in
        try reload { try database.restore(staged.id, in: folder) }
        return Empty()
    }
}
