import Access
import Arguments
import Basics
import Commands
import Posix

let pairCommand = Subcommand(
    "pair", "Show a link, a QR code and a short code that pair a device with the running host",
    options: [
        Option(
            "--can", "RIGHT,...", help: "The rights to grant: control (the default), gamepad, relay or admin",
            suggestions: Right.allCases.map(\.rawValue)),
        .term,
        Option(
            "--device", "ID", help: "Bring a paired phone back as itself, after the host's address changed"),
        .json,
    ],
    examples: ["tiltwire pair", "tiltwire pair --can relay", "tiltwire pair --can gamepad --for 6h"]
) { invocation in
    let arguments = PairArguments(
        rights: try invocation.text("--can").map(rightNames), lasts: try invocation.term()?.seconds,
        device: invocation.text("--device"))
    let offer: PairingOffer = try call("pair", arguments)
    try Console.result(
        invocation.has("--json") ? JSON.text(offer) : offer.text(inColour: Console.output.takesColour))
}

extension Option {
    static let term = Option(
        "--for", "TIME", help: "End the rights after this long, such as 90m, 6h or 2d",
        suggestions: ["1h", "6h", "1d", "7d"])
}

extension Invocation {
    func term() throws(Failure) -> Term? { try value("--for", expected: Term.expected) { Term($0) } }
}

/// Checked here too, so that a typing error is reported before a missing host is.
func rightNames(in list: String) throws -> [String] {
    try Set<Right>(named: list.split(separator: ",").map(String.init)).listed.map(\.rawValue)
}
