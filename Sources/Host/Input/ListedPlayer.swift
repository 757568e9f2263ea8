import Basics
import Sessions

/// One entry in the result of `players.list`.
package struct ListedPlayer: Codable, Sendable {
    static let classicName = "Classic remote"

    package let player: Int
    package let name: String
    /// As `#rrggbb`. A classic remote has neither a colour nor a device.
    package let colour: String?
    package let device: String?
    package let playing: Bool
    /// For how many more seconds the seat of a player who is away is kept.
    package let keptFor: Int?

    package static func all(in sessions: SessionTable, at now: Seconds) -> [ListedPlayer] {
        sessions.places(at: now).map { place in
            let device = place.device.flatMap { sessions.devices[$0] }
            return ListedPlayer(
                player: place.number, name: device?.name ?? classicName, colour: device?.colour,
                device: place.device.map(String.init), playing: place.keptUntil == nil,
                keptFor: place.keptUntil.map { Int(($0 - now).rounded(.up)) })
        }
    }
}
