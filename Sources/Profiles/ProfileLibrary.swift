import Basics
import Controls
import Posix
import Store

/// Keeps the shelf and the database alike. Its functions wait for the disk, so they belong on a worker.
package final class ProfileLibrary: Sendable {
    let database: Database
    /// Held while saving, so changes take turns and are announced in order.
    private let shelf: Monitor<Shelf>
    private let onChange: @Sendable (Layouts) -> Void

    /// `startingWith` takes the place of the host's saved choice, until another is made.
    package init(
        database: Database, startingWith name: String? = nil, warn: (String) -> Void,
        onChange: @escaping @Sendable (Layouts) -> Void = { _ in }
    ) throws {
        self.database = database
        self.onChange = onChange
        var loaded = Shelf(choices: try database.profileChoices())
        for (name, file) in try database.savedProfiles() {
            do {
                loaded.saved[name] = try Profile(file: Array(file.utf8)).layout
            } catch {
                warn("The saved profile \(name.quoted) cannot be read, and is left as it is. \(error)")
            }
        }
        if let name { loaded.choices[Shelf.host] = try loaded.named(name).profile.name }
        shelf = Monitor(loaded)
    }

    package var layouts: Layouts { current.layouts }

    /// Drops what is in memory, and reads the database again.
    package func reload() throws {
        try shelf.update { shelf in
            shelf = try ProfileLibrary(database: database, warn: { _ in }).current
            onChange(shelf.layouts)
        }
    }

    var current: Shelf { shelf.update { $0 } }

    /// Saves what `edit` does, and only then lets it take effect.
    func change<Value>(savingChoiceOf chooser: Int? = nil, _ edit: (inout Shelf) throws -> Value) throws
        -> Value
    {
        try shelf.update { before in
            var after = before
            let value = try edit(&after)
            try database.transaction {
                for name in before.saved.keys where after.saved[name] == nil {
                    try database.deleteProfile(name)
                }
                for (name, layout) in after.saved where before.saved[name] !== layout {
                    try database.save(profile: name, file: layout.profile.exported)
                }
                for device in Set(before.choices.keys).union(after.choices.keys)
                where before.choices[device] != after.choices[device] || device == chooser {
                    try database.choose(profile: after.choices[device], for: device)
                }
            }
            before = after
            onChange(after.layouts)
            return value
        }
    }
}
