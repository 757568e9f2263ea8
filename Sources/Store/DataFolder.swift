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
