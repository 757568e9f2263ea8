import Basics
import Glibc
import Posix

/// A host keeps its data in memory, so it has the folder alone; commands that run without a host share it. A lock
/// lasts until the process ends, however it ends. Closing any descriptor of its file would lift it, so a process
/// that holds it must not ask again.
extension DataFolder {
    private static let lockFile = "host.lock"
    /// Longer than any command takes.
    private static let commandWait: Seconds = 15

    package func lockForHost() throws {
        try create()
        let path = file(Self.lockFile)
        createFile(Self.lockFile)
        let descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
        guard descriptor >= 0 else {
            throw Failure(
                .failed,
                "Cannot open \(path.printable): \(Errno(errno)). Check the folder's permissions and disk.")
        }
        let deadline = uptime() + Self.commandWait
        while !Self.lock(descriptor, as: F_WRLCK) {
            let holder = Self.holder(of: descriptor, against: F_WRLCK)
            let isHost = holder.l_type == F_WRLCK
            guard !isHost, uptime() < deadline else {
                throw Failure(
                    .failed,
                    "\(isHost ? "Another host" : "A command") (process \(holder.l_pid)) is already running on the "
                        + "data folder \(self.path.printable). "
                        + "Stop it, or give this one a folder of its own with XDG_DATA_HOME.")
            }
            usleep(10_000)
        }
    }

    /// False while a host has the folder.
    package func lockForCommand() throws(Failure) -> Bool {
        try create()
        createFile(Self.lockFile)
        let descriptor = open(file(Self.lockFile), O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else {
            // On a disk that takes no new file, no host can start either.
            if errno == ENOENT { return true }
            throw Failure(
                .failed, "Cannot tell whether a host is running on \(path.printable): \(Errno(errno)).")
        }
        if Self.lock(descriptor, as: F_RDLCK) { return true }
        close(descriptor)
        return false
    }

    /// The process of the host that has the folder, which may still be starting.
    package var host: pid_t? {
        guard let file = try? Descriptor(path: file(Self.lockFile), flags: O_RDONLY) else { return nil }
        let holder = withExtendedLifetime(file) { Self.holder(of: file.raw, against: F_RDLCK) }
        return holder.l_type == F_WRLCK ? holder.l_pid : nil
    }

    private static func lock(_ descriptor: Int32, as type: Int32) -> Bool {
        var claim = flock()
        claim.l_type = Int16(type)
        return fcntl(descriptor, F_SETLK, &claim) == 0
    }

    private static func holder(of descriptor: Int32, against type: Int32) -> flock {
        var claim = flock()
        claim.l_type = Int16(type)
        _ = fcntl(descriptor, F_GETLK, &claim)
        return claim
    }
}
