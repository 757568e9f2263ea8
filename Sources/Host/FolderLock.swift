import Basics
import Glibc
import Posix
import Store

/// Keeps a second host off a data folder. The kernel lifts it when the process ends, however it ends.
final class FolderLock {
    private let file: Descriptor

    init(_ folder: DataFolder) throws {
        try folder.create()
        let path = folder.file("host.lock")
        do {
            file = try Descriptor(path: path, flags: O_RDWR | O_CREAT)
        } catch {
            throw Failure(
                .failed, "Cannot open \(path.printable): \(error). Check the folder's permissions and disk.")
        }
        var claim = flock()
        claim.l_type = Int16(F_WRLCK)
        guard fcntl(file.raw, F_SETLK, &claim) != 0 else { return }
        _ = fcntl(file.raw, F_GETLK, &claim)
        throw Failure(
            .failed,
            "Another host (process \(claim.l_pid)) is already running on the data folder \(folder.path.printable). "
                + "Stop it, or give this one a folder of its own with XDG_DATA_HOME.")
    }
}
