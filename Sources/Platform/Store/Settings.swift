extension Database {
    static let settingsTable = "CREATE TABLE settings (name TEXT PRIMARY KEY, value ANY NOT NULL) STRICT"

    /// The host's default sensitivity, if one was ever set.
    package func savedSensitivity() throws -> Double? {
        try rows("SELECT value FROM settings WHERE name = 'sensitivity'") { $0[0] as Double }.first
    }

    package func save(sensitivity: Double) throws {
        try run("INSERT OR REPLACE INTO settings VALUES ('sensitivity', ?)", sensitivity)
    }
}
