import Basics
import Glibc
import Posix
import Tinkerforge

/// One channel's cooldown, which every user and process of this machine shares.
///
/// It is kept in the first of the folders that everyone may write to. The folders before that one get a copy
/// from whoever can make one, since the first release looks only in /run/lock.
struct CooldownRecord {
    /// Fixed: with a setting, two callers could disagree. Many systems keep the first for root, and the second
    /// comes with installing. The third is last because logind removes a user's files from it after a logout.
    private static let folders = ["/run/lock", "/run/lock/tiltwire", "/dev/shm"]

    private var files: [CooldownFile] = []

    init(for target: RelayTarget, create: Bool = true) throws(Failure) {
        for place in Self.places(for: target) where create || place.isTaken {
            files.append(try CooldownFile(at: place, create: create))
        }
    }

    /// Fails as a pulse would, but makes no file.
    static func check(for target: RelayTarget) throws(Failure) {
        for place in places(for: target) { try CooldownFile.check(place) }
    }

    /// False if another command still holds it after `wait`. All lock in one order, so none can deadlock.
    func lock(within wait: Seconds) -> Bool {
        let deadline = uptime() + wait
        return files.allSatisfy { $0.lock(before: deadline) }
    }

    /// The copy that ends last. Nil if any is damaged.
    func read() -> Cooldown? {
        let copies = files.compactMap { $0.read() }
        return copies.count == files.count ? copies.max { $0.ends < $1.ends } ?? .over : nil
    }

    func write(_ cooldown: Cooldown) throws(Failure) {
        for file in files { try file.write(cooldown) }
    }

    /// Never none: if no folder will do, the last one's failure says why.
    private static func places(for target: RelayTarget) -> [CooldownFile.Place] {
        let all = folders.map {
            CooldownFile.Place(folder: $0, path: "\($0)/tiltwire-relay-\(target.uid)-\(target.channel)")
        }
        var usable: [CooldownFile.Place] = []
        for place in all {
            var status = stat()
            if stat(place.folder, &status) == 0, status.st_mode & S_IWOTH != 0 { return usable + [place] }
            if place.isTaken || access(place.folder, W_OK) == 0 { usable.append(place) }
        }
        return usable.isEmpty ? all.suffix(1) : usable
    }
}

extension RelayTarget {
    var cooldownLength: Seconds { Seconds(ms: cooldownMs) }

    /// For display. Only a command that holds the lock may act on a cooldown.
    var recordedCooldown: Cooldown { (try? CooldownRecord(for: self, create: false))?.read() ?? .over }

    /// Records what a reading tells, if it can. A command that holds the lock takes its own reading.
    func note(_ reading: ChannelReading) {
        let seen = recordedCooldown
        guard seen.updated(by: reading, length: cooldownLength, now: uptime()) != seen,
            let record = try? CooldownRecord(for: self), record.lock(within: 0.05), let known = record.read()
        else { return }
        try? record.write(known.updated(by: reading, length: cooldownLength, now: uptime()))
    }
}
