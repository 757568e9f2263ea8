import Basics
import Commands
import Sessions

/// What each caller may do to the profile set.
extension ProfileSet {
    /// Stores the profile in place of the one of its name. A built-in one stays, and gets a copy beside it.
    mutating func store(_ profile: Profile, by caller: Caller) throws -> ProfileImport.Outcome {
        var (profile, change) = (profile, "added")
        try caller.needsAdmin(to: profile.holdsCommand ? "Saving a profile that runs a command" : nil)
        if let existing = find(profile.name) {
            profile.name = existing.name
            guard profile != (try? existing.layout().profile) else {
                return ProfileImport.Outcome(name: existing.name, change: "unchanged")
            }
            if existing.isBuiltIn {
                profile.name = nameForCopy(of: existing.name)
            } else {
                try checkRights(of: caller, for: "Replacing", existing)
                change = "replaced"
            }
        }
        _ = try put(profile, owner: caller.guest)
        return ProfileImport.Outcome(name: profile.name, change: change)
    }

    /// Changes the profile that the caller plays with. A built-in one, a new name, and without `admin` any that
    /// is not the caller's alone, make a new profile that the editor goes on with.
    mutating func edit(_ edited: Profile, from revision: UInt32, sawArguments: Bool, by caller: Caller) throws
        -> Layout
    {
        try caller.needsAdmin(to: caller.device == nil ? "Editing the host's profile" : nil)
        let current = layout(for: caller.device)
        let name = current.profile.name
        guard current.revision == revision else {
            throw Failure(
                .conflict,
                "Someone else has changed the profile since you saw it, so nothing was saved. "
                    + "Look at \(name.quoted) as it is now, and make your change again.")
        }
        var profile =
            caller.isAdmin && sawArguments ? edited : try edited.keepingCommands(of: current.profile)
        if let other = find(profile.name) {
            guard other.name == name else {
                throw Failure(
                    .conflict, "There is already a profile \(other.name.quoted). Choose another name.")
            }
            profile.name = name
            guard profile != current.profile else { return current }
            let isOwn = owners[name] == caller.guest && !isHosts(name) && !isChosen(name, besides: caller)
            if other.isBuiltIn || !(caller.isAdmin || isOwn) { profile.name = nameForCopy(of: name) }
        }
        let layout = try put(profile, owner: caller.guest)
        guard profile.name != name else { return layout }
        if let device = caller.device, !caller.isAdmin || layouts.chosen[device] != nil {
            choose(profile.name, for: device)
        } else if let last = games.indices.last {
            games[last].name = profile.name
        } else if choiceForThisRun != nil {
            choiceForThisRun = profile.name
        } else {
            choices[Self.host] = profile.name
        }
        return layout
    }

    /// A command in the host's profile lies under the fingers of people who may have more rights.
    mutating func use(_ name: String, by caller: Caller) throws -> Layout {
        let layout = try named(name).layout()
        let name = layout.profile.name
        try caller.needsAdmin(
            to: layout.profile.holdsCommand ? "Giving everyone \(name.quoted), which runs a command," : nil)
        (choices[Self.host], choiceForThisRun, games) = (name, nil, [])
        if caller.isAdmin { owners[name] = nil }
        return layout
    }

    /// Returns the name as it was stored.
    mutating func delete(_ name: String, by caller: Caller) throws -> String {
        let found = try named(name)
        guard !found.isBuiltIn else {
            throw Failure(.badArguments, "\(found.name.quoted) is built in, and cannot be deleted.")
        }
        try checkRights(of: caller, for: "Deleting", found)
        remove(found.name)
        return found.name
    }

    /// Callers may change the host's profile if it is their own, since they could give the host any other.
    private func checkRights(of caller: Caller, for deed: String, _ found: LazyProfile) throws {
        guard !caller.isAdmin else { return }
        let (name, isOwn) = (found.name, owners[found.name] == caller.guest)
        var obstacle: String?
        if isChosen(name, besides: caller) {
            obstacle = "which another device plays with"
        } else if !isOwn, owners[name] != nil {
            obstacle = "which is someone else's own"
        } else if isOwn ? isHostsUnsaved(name) : isHosts(name) {
            obstacle = "which is the host's"
        } else if !isOwn, try found.layout().profile.holdsCommand {
            obstacle = "which runs a command"
        }
        try caller.needsAdmin(to: obstacle.map { "\(deed) \(name.quoted), \($0)," })
    }

    private func isHosts(_ name: String) -> Bool { choices[Self.host] == name || isHostsUnsaved(name) }

    private func isHostsUnsaved(_ name: String) -> Bool {
        choiceForThisRun == name || games.contains { $0.name == name }
    }

    private func isChosen(_ name: String, besides caller: Caller) -> Bool {
        choices.contains { $0.value == name && $0.key != Self.host && $0.key != caller.device }
    }
}

extension Profile {
    /// An editor without `admin` is shown no arguments, so its commands get theirs back. It may move, resize and
    /// remove them. Under another label or icon, or pressed in another way, one could pass for something else.
    fileprivate func keepingCommands(of original: Profile) throws(Failure) -> Profile {
        var result = self
        for (index, control) in controls.enumerated() where control.bindings.runsCommand {
            guard let known = original.controls.first(where: { $0.id == control.id }),
                (known.label, known.look.icon) == (control.label, control.look.icon),
                known.bindings.withoutArguments == control.bindings
            else {
                throw Failure(
                    .forbidden, "Adding or changing a control that runs a command needs the admin right.")
            }
            result.controls[index].bindings = known.bindings
        }
        return result
    }
}

extension Caller {
    var isAdmin: Bool { rights.allow(.admin) }

    /// Whose a profile becomes when this caller saves it, as the database spells it.
    fileprivate var guest: String? {
        guard !isAdmin else { return nil }
        if case .token(let number, _) = id { return "token-\(number)" }
        return device.map(String.init)
    }

    /// Nil is a deed that anyone may do.
    func needsAdmin(to deed: String?) throws(Failure) {
        if let deed, !isAdmin { throw Failure(.forbidden, "\(deed) needs the admin right.") }
    }
}
