import Basics
import Sessions

/// Every profile, and who has chosen which.
struct ProfileSet {
    /// The key of the host's own choice among the devices'.
    static let host = 0
    static let savedLimit = 500
    /// A device's choice that means the host's profile, or `desktop` while the host has chosen none. No profile can
    /// have this name.
    static let fallback = ""

    static let builtIn = Profile.builtIn.map { LazyProfile($0.layout) }

    static let forPads = Profile.gamepad.layout

    var saved: [String: LazyProfile] = [:]
    /// By profile: the caller without `admin` who saved it, until an admin saves it or makes it the host's.
    var owners: [String: String] = [:]
    var choices: [DeviceID: String] = [:]
    /// Takes the place of the host's choice, and is never saved.
    var choiceForThisRun: String?
    /// The last one counts.
    var games: [GameProfile] = []

    var all: [LazyProfile] {
        Self.builtIn.filter { find($0.name) === $0 } + saved.values.sorted { $0.name < $1.name }
    }

    var hosts: LazyProfile { hostsChoice ?? Self.builtIn[0] }

    private var hostsChoice: LazyProfile? {
        (games.last?.name ?? choiceForThisRun ?? choices[Self.host]).flatMap(find)
    }

    private func mayChoose(_ device: DeviceID) -> Bool {
        device != Self.host && games.last?.exemptDevices.contains(device) != false
    }

    mutating func choose(_ name: String?, for device: DeviceID) {
        choices[device] = name
        for index in games.indices { games[index].exemptDevices.insert(device) }
    }

    /// It parses the host's alone. A device's may be `Layout.unread`.
    var layouts: Layouts {
        let chosen = choices.filter { mayChoose($0.key) }.compactMapValues { meant(by: $0)?.layoutSoFar }
        return Layouts(
            standard: layout(for: nil), chosen: chosen, forPads: Self.forPads,
            isStandardChosen: hostsChoice != nil)
    }

    /// What the device plays with, or for nil the host's. A damaged profile counts as not chosen.
    func layout(for device: DeviceID?) -> Layout {
        guard let device, mayChoose(device) else { return (try? hosts.layout()) ?? Profile.classic.layout }
        return (try? choices[device].flatMap(meant)?.layout()) ?? layout(for: nil)
    }

    private func meant(by choice: String) -> LazyProfile? {
        guard choice == Self.fallback else { return find(choice) }
        return hostsChoice == nil ? Self.builtIn.first { $0.name == Profile.desktop.name } : nil
    }

    /// Letter case does not tell names apart. One that was saved before its name was built in keeps that name.
    func find(_ name: String) -> LazyProfile? {
        if let exact = saved[name] { return exact }
        let wanted = name.trimmed.lowercased()
        func matches(_ other: LazyProfile) -> Bool { other.name.lowercased() == wanted }
        return saved.values.first(where: matches) ?? Self.builtIn.first(where: matches)
    }

    func named(_ name: String) throws(Failure) -> LazyProfile {
        guard let found = find(name) else {
            let hint = suggestion(for: name, among: all.map(\.name))
            throw Failure(
                .badArguments,
                "There is no profile \(name.quoted).\(hint) 'tiltwire profile list' shows them.")
        }
        return found
    }

    func nameForCopy(of name: String) -> String {
        var stem = name
        while stem.count > Profile.textLimit - " copy 500".count || stem.utf8.count > 1500 {
            stem.removeLast()
        }
        let names = (1...).lazy.map { "\(stem) copy\($0 == 1 ? "" : " \($0)")".trimmed }
        return names.first { find($0) == nil } ?? name
    }

    /// Stores the profile under exactly its name, as a restart will read it.
    mutating func put(_ profile: Profile, owner: String?) throws -> Layout {
        guard saved[profile.name] != nil || saved.count < Self.savedLimit else {
            throw Failure(.badArguments, "The limit is \(Self.savedLimit) saved profiles. Delete one first.")
        }
        let layout = try Layout(stored: profile.exportedWithinLimit(), disguise: .random(in: 1...(.max)))
        saved[profile.name] = LazyProfile(layout)
        owners[profile.name] = owner
        return layout
    }

    /// Whoever had chosen it goes back to the host's, and the host to its saved choice or to `classic`.
    mutating func remove(_ name: String) {
        saved[name] = nil
        owners[name] = nil
        choices = choices.filter { $0.value != name }
        games.removeAll { $0.name == name }
        if choiceForThisRun == name { choiceForThisRun = nil }
    }
}
