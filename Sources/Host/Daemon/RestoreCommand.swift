import Basics
import Commands
import Events
import Input
import Store
import Web

private struct StagedBackup: Decodable {
    let id: String
}

/// The id is a random file name in the data folder, so only someone who may write there can restore.
func restoreCommand(
    in folder: DataFolder, data: StoredData, input: InputHub, webPort: WebPort?, host: HostContext
) -> Command {
    Command(
        "backup.restore", right: .admin, summary: "Take on the backup that 'tiltwire restore' has laid ready",
        takes: ["id"], timeLimit: 60
    ) { (staged: StagedBackup, caller) in
        try data.devices.reload {
            try data.tokens.reload { try data.database.restore(staged.id, in: folder) }
        }
        try data.profiles.reload()
        try data.relays.start()
        try webPort?.ownCertificate?.reload()
        let sensitivity = try data.sensitivity()
        try host.loop.call { input.change { $0.settings.sensitivity = sensitivity } }
        host.events.publish(.relays)
        host.log.write("Restored a backup\(caller.attribution).")
        return Empty()
    }
}
