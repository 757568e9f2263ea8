import Basics
import Controls

/// Every profile, and who has chosen which. It does no I/O.
struct Shelf {
    /// The key of the host's own choice among the devices'.
    static let host = 0
    static let savedLimit = 500

    private static let builtIn = Profile.builtIn.map(\.layout)

    var saved: [String: Layout] = [:]
    var choices: [Int: String] = [:]

    var all: [Layout] { Self.builtIn + saved.values.sorted { $0.profile.name < $1.profile.name } }

    var layouts: Layouts {
        var chosen = choices.compactMapValues(find)
        return Layouts(standard: chosen.removeValue(forKey: Self.host) ?? Self.builtIn[0], chosen: chosen)
    }

    /// Letter case does not tell names apart.
    func find(_ name: String) -> Layout? {
        let wanted = name.trimmed.lowercased()
        func matches(_ layout: Layout) -> Bool { layout.profile.name.lowercased() == wanted }
        return saved[name] ?? Self.builtIn.first(where: matches) ?? saved.values.first(where: matches)
    }

    func named(_ name: String) throws(Failure) -> Layout {
        guard let layout = find(name) else {
            let hint = suggestion(for: name, among: all.map(\.profile.name))
            throw Failure(
                .badArguments,
                "There is no profile \(name.quoted).\(hint) 'tiltwire profile list' shows them.")
        }
        return layout
    }

    /// Stores the profile in place of the one of its name. A built-in one stays, and gets a copy beside it.
    mutating func put(_ profile: Profile) throws(Failure) -> Layout {
        var profile = profile
        if let existing = find(profile.name) {
            profile.name = existing.profile.name
            guard profile != existing.profile else { return existing }
            if existing.isBuiltIn {
                let names = (1...).lazy.map { "\(existing.profile.name) copy\($0 == 1 ? "" : " \($0)")" }
                profile.name = names.first { [self] in find($0) == nil } ?? profile.name
            }
        }
        guard saved[profile.name] != nil || saved.count < Self.savedLimit else {
            throw Failure(.badArguments, "The limit is \(Self.savedLimit) saved profiles. Delete one first.")
        }
        let layout = profile.layout
        saved[profile.name] = layout
        return layout
    }

    /// Replaces the profile that `device` plays with, or the host's. Under another name, it becomes a new one
    /// that the editor goes on with.
    mutating func edit(_ profile: Profile, as device: Int?, from revision: UInt32) throws(Failure) -> Layout {
        let current = layouts[device]
        guard current.revision == revision else {
            throw Failure(
                .conflict,
                "Someone else has changed the profile since you saw it, so nothing was saved. "
                    + "Look at \(current.profile.name.quoted) as it is now, and make your change again.")
        }
        if let other = find(profile.name), other !== current {
            throw Failure(
                .conflict, "There is already a profile \(other.profile.name.quoted). Choose another name.")
        }
        let layout = try put(profile)
        if layout.profile.name != current.profile.name {
            choices[device.flatMap { choices[$0] == nil ? nil : $0 } ?? Self.host] = layout.profile.name
        }
        return layout
    }

    /// Whoever had chosen it goes back to the host's, and the host to `classic`.
    mutating func delete(_ name: String) throws(Failure) {
        let layout = try named(name)
        guard saved.removeValue(forKey: layout.profile.name) != nil else {
            throw Failure(.badArguments, "\(layout.profile.name.quoted) is built in, and cannot be deleted.")
        }
        choices = choices.filter { $0.value != layout.profile.name }
    }
}
