import Basics
import Daemon

package struct DatabaseFacts: Sendable {
    package enum State: Sendable {
        case absent
        case sound(version: Int)
        case empty
        case newer(version: Int)
        case damaged(cause: String)
        /// Nothing is known to be wrong with what it holds.
        case unreadable(cause: String)
        /// We may not read it, or enter its folder.
        case forbidden
    }

    /// What would keep a host from writing, or lets others read.
    package enum Flaw: Sendable {
        case unwritable(path: String)
        case readOnlyDisk(path: String)
        case notAFolder(path: String)
        case fullDisk(path: String)
        case openToOthers(path: String)
    }

    let path: String
    let state: State
    let flaws: [Flaw]
    /// The one that this program writes.
    let schemaVersion: Int

    package init(path: String, state: State, flaws: [Flaw], schemaVersion: Int) {
        (self.path, self.state, self.flaws, self.schemaVersion) = (path, state, flaws, schemaVersion)
    }

    package func findings(in situation: Situation) -> [Finding] {
        let content = finding(in: situation)
        if case .forbidden = state { return [content] }
        return [content] + flaws.map { Self.finding(for: $0, in: situation.setup) }
    }

    private func finding(in situation: Situation) -> Finding {
        let (shown, setup) = (path.printable, situation.setup)
        switch state {
        case .absent:
            return .ok(.database, "There is none yet. The first use makes \(shown).")
        case .sound(let version):
            let upgrade = version < schemaVersion ? " The next use upgrades its schema." : ""
            return .ok(.database, "\(shown) is sound.\(upgrade)")
        case .empty:
            return .problem(
                .database, "\(shown) holds nothing, as does a copy that was made without its -wal file.",
                fix:
                    "Put that file beside it, or restore a backup with 'tiltwire restore FILE'. To start afresh "
                    + "instead, just start the host.")
        case .newer(let version):
            return .problem(
                .database,
                "\(shown) has schema version \(version), from a newer Tiltwire; this one reads up to "
                    + "\(schemaVersion).",
                fix: "Upgrade Tiltwire. Or stop the host and set the folder aside, to start without your "
                    + "pairings, profiles and relays:", run: [Self.setAside(setup, as: "newer")])
        case .damaged(let cause):
            return .problem(
                .database, "\(shown) is damaged: \(cause.printable).",
                fix: "Stop the host and set the folder aside. Then restore it from a backup, or pair your "
                    + "devices and add your relays again:", run: [Self.setAside(setup, as: "damaged")])
        case .unreadable(let cause):
            return .problem(
                .database, "\(shown) cannot be read: \(cause.printable).",
                fix: "Close any other program that holds it, and look for disk errors:",
                run: ["sudo fuser -v \(path.shellWord)", "sudo dmesg --level=err"])
        case .forbidden where setup.isService && !situation.isRoot:
            return .note(
                .database, "The system service's data cannot be read without root.", fix: "To check it:",
                run: [situation.asRoot()])
        case .forbidden:
            return .problem(
                .database, "You may not read \(shown), as happens after a run with sudo.",
                fix: "Take the folder back:", run: Self.takeBack(setup.dataFolder))
        }
    }

    private static func finding(for flaw: Flaw, in setup: Setup) -> Finding {
        let elsewhere = "set XDG_DATA_HOME to a folder that you can write to."
        switch flaw {
        case .unwritable(let path) where path.hasPrefix(setup.dataFolder):
            return .problem(
                .database, "You may not write to \(path.printable).", fix: "Take the folder back:",
                run: takeBack(setup.dataFolder))
        case .unwritable(let path):
            return .problem(
                .database, "You may not make the data folder in \(path.printable).",
                fix: "Get the right to write there, or \(elsewhere)")
        case .readOnlyDisk(let path):
            return .problem(
                .database, "\(path.printable) is on a read-only disk.",
                fix: "Mount it for writing, or \(elsewhere)")
        case .notAFolder(let path):
            return .problem(
                .database, "\(path.printable) is not a folder.", fix: "Move it away, or \(elsewhere)")
        case .fullDisk(let path):
            return .problem(
                .database, "The disk of \(path.printable) is full, so nothing can be saved.",
                fix: "Make room on it:", run: ["df -h \(path.shellWord)"])
        case .openToOthers(let path):
            return .problem(
                .database, "Other users may enter \(path.printable), which holds keys and secrets.",
                fix: "Close it:", run: ["\(setup.isService ? "sudo " : "")chmod 700 \(path.shellWord)"])
        }
    }

    /// The whole folder, because a journal that stayed behind would be applied to the next database.
    private static func setAside(_ setup: Setup, as suffix: String) -> String {
        let folder = setup.dataFolder
        return "\(setup.isService ? "sudo " : "")mv -T --backup=numbered \(folder.shellWord) "
            + "\(folder).\(suffix)".shellWord
    }

    private static func takeBack(_ folder: String) -> [String] {
        [#"sudo chown -R "$(id -u):$(id -g)" \#(folder.shellWord)"#, "chmod -R u+rwX \(folder.shellWord)"]
    }
}
