import Basics
import Commands
import Controls
import Motion
import Wire

/// The arguments of the commands that name a profile.
package struct ProfileName: Codable, Sendable {
    let name: String?
    let device: String?

    package init(_ name: String?, device: String? = nil) {
        self.name = name
        self.device = device
    }
}

/// One entry in the result of `profile.list`.
package struct ListedProfile: Codable, Sendable {
    package let name: String
    package let builtIn: Bool
    /// Whether it is the host's, which everyone plays with who has not chosen another.
    package let active: Bool
    package let controls: Int
}

package struct ProfileImport: Codable, Sendable {
    let profile: JSONValue

    package init(_ profile: Profile) { self.profile = profile.layout.json }

    package struct Outcome: Codable, Sendable {
        /// It differs from the file's if that is the name of a built-in profile.
        package let name: String
        /// `added`, `replaced` or `unchanged`.
        package let change: String
    }
}

private struct ProfileEdit: Decodable {
    let profile: JSONValue
    let revision: UInt32
}

extension ProfileLibrary {
    /// These need no running host. The two functions drop a device's own setting, which would hide that of the
    /// profile that it has just chosen or edited.
    package func commands(
        forgetMode: @escaping @Sendable (Int) throws -> Void,
        forgetSensitivity: @escaping @Sendable (Int) throws -> Void
    ) -> [Command] {
        [
            Command("profile.list", right: .control, summary: "List the profiles") { (_: Empty, _) in
                let shelf = self.current
                let active = shelf.layouts.standard
                return shelf.all.map {
                    ListedProfile(
                        name: $0.profile.name, builtIn: $0.isBuiltIn, active: $0 === active,
                        controls: $0.profile.controls.count)
                }
            },
            Command("profile.get", right: .control, summary: "A profile, by default the caller's") {
                (given: ProfileName, caller) in
                try (given.name.map(self.current.named) ?? self.layouts[caller.player]).json
            },
            Command("profile.options", right: .control, summary: "The keys, settings and limits of profiles")
            { (_: Empty, _) in
                Self.options
            },
            Command("profile.import", right: .control, summary: "Store a profile under its name") {
                (given: ProfileImport, caller) in
                try self.store(Self.read(given.profile, from: caller))
            },
            Command(
                "profile.save", right: .control,
                summary: "Change the caller's profile, unless someone else has"
            ) {
                (given: ProfileEdit, caller) in
                let profile = try Self.read(given.profile, from: caller)
                let before = self.layouts[caller.player].profile
                let saved = try self.change { try $0.edit(profile, as: caller.player, from: given.revision) }
                if let player = caller.player {
                    if profile.mode != before.mode { try forgetMode(player) }
                    if profile.sensitivity != before.sensitivity { try forgetSensitivity(player) }
                }
                return saved.json
            },
            Command("profile.use", right: .control, summary: "Make a profile the host's") {
                (given: ProfileName, _) in
                try self.choose(given.requiredName(), for: Shelf.host)
            },
            Command(
                "profile.choose", right: .control,
                summary: "Give a device its own profile, or without a name the host's"
            ) {
                (given: ProfileName, caller) in
                let player = try self.player(named: given.device, by: caller)
                let chosen = try self.choose(given.name, for: player)
                try forgetMode(player)
                return chosen
            },
            Command("profile.delete", right: .control, summary: "Delete a saved profile") {
                (given: ProfileName, _) in
                try self.change { try $0.delete(given.requiredName()) }
                return Empty()
            },
        ]
    }

    /// Keeps the screen's size in the caller's profile.
    package func save(_ calibration: Calibration, for caller: Caller) throws -> Layout {
        try change { shelf in
            let current = shelf.layouts[caller.player]
            var profile = current.profile
            (profile.tuning.pointerWidth, profile.tuning.pointerHeight) = (
                calibration.width, calibration.height
            )
            try Self.checkRights(of: caller, toSave: profile)
            return try shelf.edit(profile, as: caller.player, from: current.revision)
        }
    }

    private func store(_ profile: Profile) throws -> ProfileImport.Outcome {
        try change { shelf in
            let before = shelf.find(profile.name)
            let layout = try shelf.put(profile)
            let change = layout === before ? "unchanged" : before?.isBuiltIn == false ? "replaced" : "added"
            return ProfileImport.Outcome(name: layout.profile.name, change: change)
        }
    }

    private func choose(_ name: String?, for device: Int) throws -> JSONValue {
        try change(savingChoiceOf: device) { shelf in
            shelf.choices[device] = try name.map(shelf.named)?.profile.name
            return shelf.layouts[device].json
        }
    }

    private func player(named id: String?, by caller: Caller) throws -> Int {
        guard id == nil || id == caller.device || caller.rights.allow(.admin) else {
            throw Failure(.forbidden, "Choosing for another device needs the admin right.")
        }
        guard let player = (id ?? caller.device).flatMap({ Int($0) }), try database.hasDevice(player) else {
            throw Failure(
                .notFound, "Give 'device' the id of a paired device. 'tiltwire devices list' shows them.")
        }
        return player
    }

    private static func read(_ json: JSONValue, from caller: Caller) throws -> Profile {
        let profile = try Profile(json: json)
        try checkRights(of: caller, toSave: profile)
        return profile
    }

    /// Otherwise anyone could put a command under the finger of someone who has more rights.
    private static func checkRights(of caller: Caller, toSave profile: Profile) throws(Failure) {
        guard profile.holdsCommand, !caller.rights.allow(.admin) else { return }
        throw Failure(.forbidden, "Saving a profile in which a control runs a command needs the admin right.")
    }

    private static var options: JSONValue {
        let limits = [
            "controls": Profile.controlLimit, "analogueControls": Frame.axisLimit,
            "columns": Profile.columnLimit,
            "rows": Profile.rowLimit, "text": Profile.textLimit, "chord": Action.chordLimit,
        ]
        let motion = MotionField.all.map { field -> JSONValue in
            let description: [String: JSONValue] = [
                "key": .text(field.key), "group": .text(field.group), "label": .text(field.label),
                "default": field.standard,
            ]
            return .object(description.merging(field.constraints) { $1 })
        }
        return .object([
            "keys": .array(KeyCode.names.map(JSONValue.text)), "motion": .array(motion),
            "limits": .object(limits.mapValues { .number(Double($0)) }),
        ])
    }
}

extension ProfileName {
    fileprivate func requiredName() throws(Failure) -> String {
        guard let name else { throw Failure(.badArguments, "The field 'name' is missing.") }
        return name
    }
}
