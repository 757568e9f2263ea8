import Access
import Basics
import Input
import Native
import Posix
import Web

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
func greeting(from devices: DeviceService, at place: HostAddress, isLogKept: Bool) throws -> String {
    guard !isLogKept else { return "Run 'tiltwire pair' for a link that pairs a phone." }
    let offer = try devices.offer([.control], at: place).text(inColour: Console.messages.takesColour)
    return "\n\(offer)\nThe phone warns about the certificate once. 'tiltwire pair' makes another link.\n"
}
