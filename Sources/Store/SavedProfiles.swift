extension Database {
    static let profileTables = """
        CREATE TABLE profiles (name TEXT PRIMARY KEY, file TEXT NOT NULL) STRICT;
        CREATE TABLE profile_choices (device INTEGER PRIMARY KEY, profile TEXT NOT NULL) STRICT;
        CREATE TRIGGER forget_profile_choice AFTER DELETE ON devices
            BEGIN DELETE FROM profile_choices WHERE device = OLD.id; END
        """

    /// Each in the format that `profile export` prints.
    package func savedProfiles() throws -> [(name: String, file: String)] {
        try rows("SELECT name, file FROM profiles") { ($0[0], $0[1]) }
    }

    package func save(profile name: String, file: String) throws {
        try run("INSERT OR REPLACE INTO profiles VALUES (?, ?)", name, file)
    }

    package func deleteProfile(_ name: String) throws {
        try run("DELETE FROM profiles WHERE name = ?", name)
        try run("DELETE FROM profile_choices WHERE profile = ?", name)
    }

    /// The profiles' names by device. Device 0 stands for the host.
    package func profileChoices() throws -> [Int: String] {
        Dictionary(
            uniqueKeysWithValues: try rows("SELECT device, profile FROM profile_choices") { ($0[0], $0[1]) })
    }

    package func choose(profile name: String?, for device: Int) throws {
        try run("DELETE FROM profile_choices WHERE device = ?", device)
        if let name { try run("INSERT INTO profile_choices VALUES (?, ?)", device, name) }
    }

    package func hasDevice(_ id: Int) throws -> Bool {
        try !rows("SELECT id FROM devices WHERE id = ?", id) { $0[0] as Int }.isEmpty
    }
}
