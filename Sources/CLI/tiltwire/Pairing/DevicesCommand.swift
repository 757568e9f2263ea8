import Access
import Arguments
import Basics
import FoundationEssentials
import Posix

let devicesCommand = Subcommand(
    "devices", "List the paired devices, change their rights, or unpair them",
    examples: ["tiltwire devices list"],
    subcommands: [
        Subcommand(
            "list", "List the paired devices", options: [.json], examples: ["tiltwire devices list --json"]
        ) {
            let devices: [ListedDevice] = try call("devices.list")
            if $0.has("--json") {
                try Console.result(JSON.text(devices))
            } else if devices.isEmpty {
                Console.messages.print("No device is paired. 'tiltwire pair' shows a link that pairs one.")
            } else {
                try Console.result(table([["ID", "RIGHTS", "PAIRED", "STATE", "NAME"]] + devices.map(row)))
            }
        },
        Subcommand(
            "grant", "Replace a device's rights with these: gamepad, control, relay, admin",
            operands: ["ID", "RIGHT,..."], examples: ["tiltwire devices grant 3 control,relay"]
        ) {
            let (id, rights) = ($0.operands[0], try rightNames(in: $0.operands[1]))
            let _: Empty = try call(
                "devices.grant", ["id": .text(id), "rights": JSONValue.array(rights.map(JSONValue.text))])
            Console.messages.print("Device \(id.printable) now has \(rights.joined(separator: ", ")).")
        },
        Subcommand(
            "revoke", "Unpair a device at once, and void the open pairing links", operands: ["ID"],
            examples: ["tiltwire devices revoke 3"]
        ) {
            let _: Empty = try call("devices.revoke", ["id": $0.operands[0]])
            Console.messages.print("Revoked device \($0.operands[0].printable).")
        },
    ])

private func row(_ device: ListedDevice) -> [String] {
    let day = Date(timeIntervalSince1970: Seconds(device.pairedAt)).formatted(.iso8601.year().month().day())
    let rights = device.rights.map { right in
        let left = device.rightsUntil?[right.rawValue].flatMap {
            Term(seconds: max($0 - Int(wallClock()), 1))
        }
        return right.rawValue + (left.map { " (\($0) left)" } ?? "")
    }
    return [
        device.id, rights.joined(separator: ","), day,
        device.connected ? "connected" : "away", device.name.printable,
    ]
}
