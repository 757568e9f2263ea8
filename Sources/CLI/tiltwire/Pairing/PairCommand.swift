import Access
import Arguments
import Basics
import Commands
import Posix

let pairCommand = Subcommand(
    "pair", "Show a link, a QR code and a short code that pair a device with the running host",
    options: [
        Option(
            "--can", "RIGHT,...", help: "The rights to grant: control (the default), relay or admin",
            suggestions: Right.allCases.map(\.rawValue)),
        .json,
    ],
    examples: ["tiltwire pair", "tiltwire pair --can relay"]
) { invocation in
    let arguments = ["rights": try invocation.text("--can").map(rightNames)]
    let offer: PairingOffer = try call("pair", arguments)
    try Console.result(
        invocation.has("--json") ? JSON.text(offer) : offer.text(inColour: Console.output.takesColour))
}

/// Checked here too, so that a typing error is reported before a missing host is.
func rightNames(in list: String) throws -> [String] {
    try Set<Right>(named: list.split(separator: ",").map(String.init)).listed.map(\.rawValue)
}
