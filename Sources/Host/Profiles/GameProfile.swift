import Basics
import CEngine
import Commands
import Glibc
import Posix

/// A profile that takes the place of every choice while a process lives. It is never saved.
package struct GameProfile {
    package struct Request: Codable, Sendable {
        let name: String
        let process: Int32

        package init(name: String, process: Int32) { (self.name, self.process) = (name, process) }
    }

    fileprivate static let limit = 16

    let process: Int32
    var name: String
    /// Those that have chosen another since.
    var exemptDevices: Set<DeviceID> = []
}

extension ProfileLibrary {
    package var gameCommand: Command {
        Command(
            "profile.during", right: .admin, summary: "Give everyone a profile until a process ends",
            takes: ["name", "process"]
        ) { [self] (given: GameProfile.Request, caller) in
            let process = try open(process: given.process)
            let name = try changeUnsaved { profiles in
                guard profiles.games.count < GameProfile.limit else {
                    throw Failure(
                        .conflict, "The limit is \(GameProfile.limit) games with a profile at once.")
                }
                let name = try profiles.named(given.name).layout().profile.name
                try spawnThread(named: "game") { [self] in
                    _ = process.wait(for: POLLIN, until: .infinity)
                    changeUnsaved { $0.games.removeAll { $0.process == given.process } }
                    host?.log.write("Process \(given.process) has ended, and with it profile \(name.quoted).")
                }
                profiles.games.append(GameProfile(process: given.process, name: name))
                return name
            }
            note(name, "made everyone's until process \(given.process) ends", by: caller)
            return Empty()
        }
    }

    private func open(process: Int32) throws(Failure) -> Descriptor {
        do { return try Descriptor { tw_process_open(process) } } catch {
            throw Failure(.notFound, "The host cannot watch process \(process): \(error).")
        }
    }
}
