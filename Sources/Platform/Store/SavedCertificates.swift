extension Database {
    /// The web server's authority, certificate and keys, as JSON.
    package func savedCertificates() throws -> [UInt8]? {
        try rows("SELECT value FROM settings WHERE name = 'certificates'") { $0[0] as [UInt8] }.first
    }

    package func save(certificates: [UInt8]) throws {
        try run("INSERT OR REPLACE INTO settings VALUES ('certificates', ?)", certificates)
    }
}
