import Basics
import FoundationEssentials
import Glibc
import Posix

/// Where the database and the control socket live. Only its owner may enter it.
package struct DataFolder: Sendable {
    package let path: String

    package init(path: String) { self.path = path }

    /// `$XDG_DATA_HOME/tiltwire`. The XDG specification says to ignore a relative path there.
    package static var current: DataFolder {
        if let base = environment("XDG_DATA_HOME"), base.hasPrefix("/") {
            return DataFolder(path: base + "/tiltwire")
        }
        let home = environment("HOME") ?? FileManager.default.homeDirectoryForCurrentUser.path
        return DataFolder(path: home + "/.local/share/tiltwire")
    }

    package func file(_ name: String) -> String { "\(path)/\(name)" }

    /// Makes an empty file that only the folder's owner can read, also when root makes it. One that exists stays.
    func createFile(_ name: String) {
        var folder = stat()
        guard let made = try? Descriptor(path: file(name), flags: O_WRONLY | O_CREAT | O_EXCL),
            geteuid() == 0,
            stat(path, &folder) == 0
        else { return }
        _ = fchown(made.raw, folder.st_uid, folder.st_gid)
    }

    package func create() throws(Failure) {
        do {
            for end in path.indices.dropFirst() where path[end] == "/" { mkdir(String(path[..<end]), 0o700) }
            if mkdir(path, 0o700) != 0, errno != EEXIST { throw Errno(errno) }
            var status = stat()
            try systemCall { stat(path + "/", &status) }
            if status.st_mode & 0o077 != 0 { try systemCall { chmod(path, 0o700) } }
        } catch {
            throw Failure(
                .failed,
                "Cannot use the data folder \(path.printable): \(error). "
                    + "Set XDG_DATA_HOME to a folder that you can write to.")
        }
    }
}
