import Basics
import Daemon
import Glibc
import Posix
import Store

/// A data folder, as far as it can be read.
struct DatabaseFacts: Sendable {
    let path: String
    private(set) var inspection = Inspection.unreadable(cause: "its disk does not answer")
    private var flaws: [Finding] = []

    init(stalledIn setup: Setup) { path = DataFolder(path: setup.dataFolder).file(Database.fileName) }

    init(in setup: Setup) {
        self.init(stalledIn: setup)
        inspection = Inspection(of: path)
        if case .inaccessible(let error) = inspection, error.code == EACCES { return }
        flaws = folderFlaws(in: setup, database: path)
    }

    /// Nil if the database could not be read.
    var relays: [SavedRelay]? {
        switch inspection {
        case .sound(_, let relays, _): relays
        case .empty: []
        case .inaccessible(let error) where error.meansAbsent: []
        default: nil
        }
    }

    func findings(in situation: Situation) -> [Finding] { [finding(in: situation)] + flaws }

    private func finding(in situation: Situation) -> Finding {
        let (shown, setup) = (path.printable, situation.setup)
        switch inspection {
        case .inaccessible(let error) where error.meansAbsent:
            return .ok(.database, "There is none yet. The first use makes \(shown).")
        case .sound(let version, _, _):
            let upgrade = version < Database.schemaVersion ? " The next use upgrades its schema." : ""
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
                    + "\(Database.schemaVersion).",
                fix: "Upgrade Tiltwire. Or stop the host and set the folder aside, to start without your "
                    + "pairings, profiles and relays:", run: [Self.setAside(setup, as: "newer")])
        case .damaged(let cause):
            return .problem(
                .database, "\(shown) is damaged: \(cause.printable).",
                fix: "Stop the host and set the folder aside. Then restore it from a backup, or pair your "
                    + "devices and add your relays again:", run: [Self.setAside(setup, as: "damaged")])
        case .unreadable(let cause):
            return unreadable(cause)
        case .inaccessible(let error) where error.code != EACCES:
            return unreadable(error.description)
        case .inaccessible where setup.isService && !situation.isRoot:
            return .note(
                .database, "The system service's data cannot be read without root.", fix: "To check it:",
                run: [situation.asRoot()])
        case .inaccessible:
            return .problem(
                .database, "You may not read \(shown), as happens after a run with sudo.",
                fix: "Take the folder back:", run: takeBack(setup.dataFolder))
        }
    }

    private func unreadable(_ cause: String) -> Finding {
        .problem(
            .database, "\(path.printable) cannot be read: \(cause.printable).",
            fix: "Close any other program that holds it, and look for disk errors:",
            run: ["sudo fuser -v \(path.shellWord)", "sudo dmesg --level=err"])
    }

    /// The whole folder, because a journal that stayed behind would be applied to the next database.
    private static func setAside(_ setup: Setup, as suffix: String) -> String {
        let folder = setup.dataFolder
        return "\(setup.isService ? "sudo " : "")mv -T --backup=numbered \(folder.shellWord) "
            + "\(folder).\(suffix)".shellWord
    }
}

extension Errno {
    fileprivate var meansAbsent: Bool { code == ENOENT || code == ENOTDIR }
}
