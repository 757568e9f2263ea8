import Basics
import Glibc
import Posix
import Relay

/// One channel's cooldown, in a file that every user and process of this machine shares.
///
/// The folder is open to all, so nothing found there is trusted. Its path is fixed: with a setting, two
/// callers could disagree on it. A lock lasts as long as this value, or its process.
struct CooldownFile {
    private static let folder = "/run/lock"
    private static let openToAll: mode_t = 0o666

    private let path: String
    private let file: Descriptor

    init(for target: RelayTarget, create: Bool = true) throws(Failure) {
        path = Self.path(for: target)
        var status = stat()
        do {
            if create, lstat(path, &status) != 0 { try Self.create(path) }
        } catch {
            throw Self.uncreatable(path, error)
        }
        do {
            // Without O_CREAT, which fs.protected_regular forbids on another user's file, even to root.
            file = try Descriptor(path: path, flags: O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)
        } catch {
            guard error.code != EMFILE else { throw Self.uncreatable(path, error) }
            throw Self.unusable(path, error.code == ELOOP ? "it is a symbolic link" : error.description)
        }
        // Writing only to what everyone may write to, we cannot be lured into a private file by a hard link.
        guard fstat(file.raw, &status) == 0, status.st_mode & S_IFMT == S_IFREG,
            status.st_mode & Self.openToAll == Self.openToAll
        else { throw Self.unusable(path, "it is not a plain file that every user can read and write") }
    }

    /// Fails as a pulse would, but makes no file.
    static func check(for target: RelayTarget) throws(Failure) {
        let path = path(for: target)
        var status = stat()
        if lstat(path, &status) == 0 {
            _ = try CooldownFile(for: target, create: false)
        } else if access(folder, W_OK) != 0 {
            throw uncreatable(path, Errno(errno))
        }
    }

    private static func path(for target: RelayTarget) -> String {
        "\(folder)/tiltwire-relay-\(target.uid)-\(target.channel)"
    }

    /// The file gets its name last, so nobody meets it with the mode that our umask gave it.
    private static func create(_ path: String) throws(Errno) {
        let draft = "\(path).\(UInt64.random(in: 0...UInt64.max))"
        let file = try Descriptor(path: draft, flags: O_WRONLY | O_CREAT | O_EXCL)
        defer { unlink(draft) }
        try systemCall { fchmod(file.raw, openToAll) }
        if link(draft, path) != 0, errno != EEXIST { throw Errno(errno) }
    }

    /// False if another command still holds it after `wait`. `flock` has no time-out of its own.
    func lock(within wait: Seconds) -> Bool {
        let deadline = uptime() + wait
        while flock(file.raw, LOCK_EX | LOCK_NB) != 0 {
            guard uptime() < deadline else { return false }
            usleep(2000)
        }
        return true
    }

    /// Nil if the record is damaged.
    func read() -> Cooldown? {
        var bytes = [UInt8](repeating: 0, count: Cooldown.recordLength + 1)
        let count = pread(file.raw, &bytes, Cooldown.recordLength + 1, 0)
        return count < 0 ? nil : Cooldown(record: Array(bytes[..<count]), at: uptime())
    }

    func write(_ cooldown: Cooldown) throws(Failure) {
        let record = cooldown.record
        do throws(Errno) {
            guard try systemCall({ pwrite(file.raw, record, record.count, 0) }) == record.count else {
                throw Errno(ENOSPC)
            }
            try systemCall { ftruncate(file.raw, record.count) }
        } catch {
            throw Self.unusable(path, error.description, cure: "Make room in \(Self.folder).")
        }
    }

    private static func uncreatable(_ path: String, _ error: Errno) -> Failure {
        guard error.code != EMFILE else {
            return unusable(path, error.description, cure: "Raise that limit.")
        }
        return unusable(
            path, error.description,
            cure: "\(folder) must have free space and be writable by everyone (mode 1777); "
                + "a sandboxed service needs ReadWritePaths=\(folder).")
    }

    private static func unusable(
        _ path: String, _ cause: String,
        cure: String = "Have root remove it, and check that \(folder) is writable."
    ) -> Failure {
        Failure(
            .failed,
            "Cannot keep the cooldown in \(path): \(cause). Nothing was sent, since a second pulse could not "
                + "be ruled out. \(cure)")
    }
}

extension RelayTarget {
    var cooldownLength: Seconds { Seconds(ms: cooldownMs) }

    /// For display. Only a command that holds the lock may act on a cooldown.
    var recordedCooldown: Cooldown { (try? CooldownFile(for: self, create: false))?.read() ?? .over }

    /// Records what a reading tells, if it can. A command that holds the lock takes its own reading.
    func note(_ reading: ChannelReading) {
        let seen = recordedCooldown
        guard seen.updated(by: reading, length: cooldownLength, now: uptime()) != seen,
            let file = try? CooldownFile(for: self), file.lock(within: 0.05), let known = file.read()
        else { return }
        try? file.write(known.updated(by: reading, length: cooldownLength, now: uptime()))
    }
}
