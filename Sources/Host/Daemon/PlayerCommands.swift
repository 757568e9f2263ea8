import Basics
import Commands
import Events
import Input
import Posix
import Sessions

private struct Move: Decodable {
    let player: Int
    let to: Int
}

private struct Number: Codable {
    let player: Int
}

/// The commands that tell and change who has which number.
func playerCommands(_ input: InputHub, host: HostContext) -> [Command] {
    [
        Command("players.list", right: .admin, summary: "List the players, and those whose seat is kept") {
            (_: Empty, _) in try host.loop.call { ListedPlayer.all(in: input.table, at: uptime()) }
        },
        Command(
            "players.move", right: .admin,
            summary: "Give a player another number, in exchange if it is taken",
            takes: ["player", "to"]
        ) { (move: Move, caller) in
            let players = try host.loop.call {
                try input.change { try $0.movePlayer(move.player, to: move.to, at: uptime()) }
                return ListedPlayer.all(in: input.table, at: uptime())
            }
            host.log.write("Player \(move.player) is now player \(move.to)\(caller.attribution).")
            return players
        },
        Command(
            "player.seat", right: .gamepad,
            summary: "Move the calling device to a free number, or to any if it plays alone",
            takes: ["player"]
        ) { (wanted: Number, caller) in
            let before = try host.loop.call {
                try input.change { try $0.move(caller.device, to: wanted.player, at: uptime()) }
            }
            if before != wanted.player {
                host.log.write("Player \(before) is now player \(wanted.player)\(caller.attribution).")
            }
            return wanted
        },
    ]
}

extension SessionTable {
    /// Returns the number that the device had.
    fileprivate mutating func move(_ device: DeviceID?, to wanted: Int, at now: Seconds) throws -> Int {
        guard let device, let own = number(of: device, at: now) else {
            throw Failure(.notFound, "Only a device that is playing has a seat to change.")
        }
        guard mayMove(device, to: wanted, at: now) else {
            throw Failure(
                .conflict,
                "Someone else is player \(wanted). The dashboard and 'tiltwire players move' can exchange you."
            )
        }
        try movePlayer(own, to: wanted, at: now)
        return own
    }
}
