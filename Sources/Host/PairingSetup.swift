import Basics
import Glibc
import Input
import NativeService
import Pairing
import Posix
import WebService

/// The parts that hear of changes, which can only be made after the parts that change. It belongs to the loop.
final class Followers: @unchecked Sendable {
    var input: InputHub?
    var players: Players?
    var native: NativeService?
    var web: WebService?

    @Sendable func devicesChanged() {
        players?.update()
        native?.devicesChanged()
        web?.devicesChanged()
    }
}

/// A link equals the keyboard, so none is opened where other users and later readers would see it.
func greeting(from devices: DeviceService, at place: Whereabouts) throws -> String {
    guard !logsToJournal() else { return "Run 'tiltwire pair' for a link that pairs a phone." }
    let offer = try devices.offer([.control], at: place).text(inColour: Console.messages.takesColour)
    return "\n\(offer)\nThe phone warns about the certificate once. 'tiltwire pair' makes another link.\n"
}

/// Children inherit the variable, so systemd.exec(5) says to compare it with the stream itself.
private func logsToJournal() -> Bool {
    var stream = stat()
    return fstat(STDERR_FILENO, &stream) == 0
        && environment("JOURNAL_STREAM") == "\(stream.st_dev):\(stream.st_ino)"
}
