extension Database {
    package func savedProfiles() throws -> [(name: String, controls: Int, owner: String?, disguise: Int)] {
        try rows("SELECT name, controls, owner, disguise FROM profiles LEFT JOIN profile_facts USING (name)")
        {
            ($0[0], $0[1], $0[2], $0[3])
        }
    }

    /// In the format that `profile export` prints.
    package func file(ofProfile name: String) throws -> String? {
        try rows("SELECT file FROM profiles WHERE name = ?", name) { $0[0] as String }.first
    }

    package func save(profile name: String, file: String, controls: Int, owner: String?, disguise: Int) throws
    {
        try run("INSERT OR REPLACE INTO profiles VALUES (?, ?)", name, file)
        try run("INSERT OR REPLACE INTO profile_facts VALUES (?, ?, ?, ?)", name, controls, owner, disguise)
    }

    package func save(owner: String?, ofProfile name: String) throws {
        try run("UPDATE profile_facts SET owner = ? WHERE name = ?", owner, name)
    }

    package func deleteProfile(_ name: String) throws {
        try run("DELETE FROM profile_facts WHERE name = ?", name)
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
