import Basics
import Commands
import Testing

private struct Amount: Codable { let value: Int }

private let router = Router([
    Command("double", right: .relay, summary: "", takes: ["value"]) { (amount: Amount, _) in
        Amount(value: amount.value * 2)
    }
])

private func call(_ name: String, _ json: String, rights: Set<Right> = [.relay], at now: Seconds = 0)
    -> String
{
    switch router.call(
        name, json: Array(json.utf8), from: Caller(.owner, rights: rights, givenAt: 0), at: now)
    {
    case .success(let reply): String(decoding: reply, as: UTF8.self)
    case .failure(let failure): "\(failure.code.rawValue): \(failure.message)"
    }
}

@Suite struct RouterTests {
    @Test func takesJSONAndGivesJSON() {
        #expect(call("double", #"{"value": 21}"#) == #"{"value":42}"#)
        #expect(call("double", #"{"value": 1}"#, rights: [.admin]) == #"{"value":2}"#)
    }

    @Test func eachRefusalHasItsCode() {
        #expect(
            call("duoble", "") == "unknown_command: The host has no command 'duoble'. Did you mean 'double'?")
        #expect(call("double", "") == "bad_arguments: The field 'value' is missing.")
        #expect(call("double", "{").hasPrefix("bad_arguments"))
        #expect(call("double", #"{"value": 1}"#, rights: [.control]).hasPrefix("forbidden"))
        #expect(call("double", #"{"value": 1}"#, at: 3.1).hasPrefix("expired"))
    }
}
