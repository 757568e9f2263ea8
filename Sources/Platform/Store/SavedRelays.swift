/// A row of the relays table.
package struct SavedRelay: Sendable {
    package let name: String
    package let host: String
    package let port: Int
    package let uid: String
    package let channel: Int
    package let ms: Int
    package let cooldownMs: Int
    /// In the clear, since the daemon's challenge needs it so. The data folder is its owner's alone.
    package let secret: String?
    package let keepConnected: Bool

    package init(
        name: String, host: String, port: Int, uid: String, channel: Int, ms: Int, cooldownMs: Int,
        secret: String?, keepConnected: Bool
    ) {
        (self.name, self.host, self.port, self.uid, self.channel) = (name, host, port, uid, channel)
        (self.ms, self.cooldownMs, self.secret, self.keepConnected) = (ms, cooldownMs, secret, keepConnected)
    }
}

extension Database {
    static let relaysTable = """
        CREATE TABLE relays (
            name TEXT PRIMARY KEY, host TEXT NOT NULL, port INTEGER NOT NULL, uid TEXT NOT NULL,
            channel INTEGER NOT NULL, ms INTEGER NOT NULL, cooldown_ms INTEGER NOT NULL, secret TEXT,
            keep_connected INTEGER NOT NULL
        ) STRICT
        """
    private static let relayColumns =
        "name, host, port, uid, channel, ms, cooldown_ms, secret, keep_connected"

    package func savedRelays() throws -> [SavedRelay] {
        try rows("SELECT \(Self.relayColumns) FROM relays ORDER BY name") {
            SavedRelay(
                name: $0[0], host: $0[1], port: $0[2], uid: $0[3], channel: $0[4], ms: $0[5],
                cooldownMs: $0[6],
                secret: $0[7], keepConnected: $0[8] as Int != 0)
        }
    }

    package func insert(_ relay: SavedRelay) throws {
        try run(
            "INSERT INTO relays (\(Self.relayColumns)) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", relay.name,
            relay.host, relay.port, relay.uid, relay.channel, relay.ms, relay.cooldownMs, relay.secret,
            relay.keepConnected ? 1 : 0)
    }

    package func remove(_ relay: SavedRelay) throws {
        try run("DELETE FROM relays WHERE name = ?", relay.name)
    }

    package func setKeepConnected(_ keep: Bool, for relay: SavedRelay) throws {
        try run("UPDATE relays SET keep_connected = ? WHERE name = ?", keep ? 1 : 0, relay.name)
    }
}
