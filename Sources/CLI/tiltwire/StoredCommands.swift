import AdminSocket
import Basics
import Commands
import Store

/// Gives a command that needs only stored data. A running host keeps that data in memory, so it must make the
/// change itself; without one, `commands` run here.
func callStored<Reply: Decodable>(
    _ command: String, _ arguments: some Encodable, among commands: (Database) throws -> [Command]
) throws -> Reply {
    if let host = try AdminConnection.find(for: command) { return try host.call(command, arguments) }
    return try Database.use(in: .current) { try Router(commands($0)).callAsOwner(command, arguments) }
}

extension Router {
    func callAsOwner<Reply: Decodable>(_ command: String, _ arguments: some Encodable) throws -> Reply {
        let owner = Caller(rights: [.admin], deadline: .infinity)
        return try JSON.decode(from: call(command, json: JSON.bytes(arguments), from: owner, at: 0).get())
    }
}
