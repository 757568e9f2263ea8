import Glibc
import Posix
import Store

/// A data folder, as far as it can be read.
struct SavedData {
    let path: String
    /// Nil if the database could not be read.
    private(set) var relays: [SavedRelay]?
    private(set) var certificates: [UInt8]?
    private var state = DatabaseFacts.State.unreadable(cause: "its disk does not answer")
    private var flaws: [DatabaseFacts.Flaw] = []

    init(stalledIn folder: String) { path = DataFolder(path: folder).file(Database.fileName) }

    init(in folder: String) {
        self.init(stalledIn: folder)
        flaws = Self.flaws(of: folder, database: path)
        switch Inspection(of: path) {
        case .sound(let version, let relays, let certificates):
            (state, self.relays, self.certificates) = (.sound(version: version), relays, certificates)
        case .empty: (state, relays) = (.empty, [])
        case .newer(let version): state = .newer(version: version)
        case .damaged(let cause): state = .damaged(cause: cause)
        case .unreadable(let cause): state = .unreadable(cause: cause)
        case .inaccessible(let error) where [ENOENT, ENOTDIR].contains(error.code):
            (state, relays) = (.absent, [])
        case .inaccessible(let error):
            state = error.code == EACCES ? .forbidden : .unreadable(cause: error.description)
        }
    }

    var facts: DatabaseFacts {
        DatabaseFacts(path: path, state: state, flaws: flaws, schemaVersion: Database.schemaVersion)
    }

    private static func flaws(of folder: String, database: String) -> [DatabaseFacts.Flaw] {
        var status = stat()
        let ancestors = folder.indices.filter { folder[$0] == "/" }.map { String(folder[..<$0]) }
        let nearest = ([folder] + ancestors.reversed()).first { stat($0, &status) == 0 } ?? "/"
        guard stat(nearest, &status) == 0, status.st_mode & S_IFMT == S_IFDIR else {
            return [.notAFolder(path: nearest)]
        }
        var flaws: [DatabaseFacts.Flaw] = []
        if nearest == folder, status.st_mode & 0o077 != 0 { flaws.append(.openToOthers(path: folder)) }
        var disk = statvfs()
        if statvfs(nearest, &disk) == 0, disk.f_blocks > 0, disk.f_bavail == 0 {
            flaws.append(.fullDisk(path: nearest))
        }
        for path in [nearest, database, database + "-wal", database + "-shm"] {
            guard access(path, W_OK) != 0, errno != ENOENT else { continue }
            return flaws + [errno == EROFS ? .readOnlyDisk(path: path) : .unwritable(path: path)]
        }
        return flaws
    }
}
