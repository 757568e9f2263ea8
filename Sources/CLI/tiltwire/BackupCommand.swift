import AdminSocket
import Arguments
import Basics
import Daemon
import Posix
import Store

let backupCommand = Subcommand(
    "backup", "Copy all pairings, tokens, profiles, relays and settings into one file", operands: ["FILE"],
    examples: ["tiltwire backup tiltwire-backup.db"]
) { given in
    let folder = try runningHostsFolder() ?? .current
    try folder.backUp(to: given.operands[0])
    Console.messages.print(
        "Copied the data of \(folder.path.printable) to \(given.operands[0].printable). "
            + "It holds keys and secrets, so keep it private.")
}

let restoreCommand = Subcommand(
    "restore", "Replace all stored data with a backup's, also in a running host", operands: ["FILE"],
    examples: ["tiltwire restore tiltwire-backup.db"]
) { given in
    let running = try runningHostsFolder()
    let folder = running ?? .current
    let id = try folder.stage(backup: given.operands[0])
    defer { folder.unstage(id) }
    if running != nil {
        let _: Empty = try AdminConnection.required().call(
            "backup.restore", ["id": id], answerWithin: 60)
    } else {
        folder.setAsideUnusableDatabase()
        try Database.use(in: folder) { try $0.restore(id, in: folder) }
    }
    Console.messages.print(
        "Restored \(given.operands[0].printable), and kept the former data in \(folder.path.printable). Devices "
            + "and tokens that were revoked since the backup work again: see 'tiltwire devices list' and "
            + "'tiltwire token list'.")
}

private func runningHostsFolder() throws -> DataFolder? {
    let setup: Setup? = try AdminConnection.find()?.call("host.setup")
    return setup.map { DataFolder(path: $0.dataFolder) }
}
