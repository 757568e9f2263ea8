import Access
import AdminSocket
import Arguments
import Basics
import Commands
import PhoneServices
import Posix
import Profiles
import Relays
import Store

let callCommand = Subcommand(
    "call", "Give one of the host's commands, and print its answer as JSON. For JSON, - reads standard input",
    operands: ["COMMAND", "[JSON]"],
    examples: [#"tiltwire call relay.pulse '{"name": "garage"}'"#, "tiltwire call phone.location"]
) { invocation in
    do {
        let result = try call(invocation.operands[0], arguments(from: invocation.operands.dropFirst().first))
        // Whoever is told that a pulse has failed sends another.
        guard switchingCommands.contains(invocation.operands[0]) else {
            return try Console.result(JSON.text(result))
        }
        Console.output.print(try JSON.text(result))
    } catch {
        Console.output.print(try JSON.text(["error": Failure(wrapping: error)]))
        throw error
    }
}

let commandsCommand = Subcommand(
    "commands", "List what 'tiltwire call' and POST /call can do", options: [.json],
    examples: ["tiltwire commands"]
) { invocation in
    let listings: [Command.Listing] = try callStored("commands", Empty()) {
        Console.messages.print("No host is running, so these are only the commands that work without one.")
        return try storedCommands(in: $0)
    }
    let rows = listings.map { [$0.name, $0.right, $0.summary] }
    try Console.result(
        invocation.has("--json") ? JSON.text(listings) : table([["COMMAND", "RIGHT", "DOES"]] + rows))
}

/// Without an answer to one of these, nobody knows whether the door has moved.
private let switchingCommands = ["relay.pulse", "relay.set"]

/// Once the host has been handed a command, it is never sent again, nor tried here.
private func call(_ name: String, _ arguments: JSONValue) throws -> JSONValue {
    let switches = switchingCommands.contains(name)
    defer { if switches { Interruption.comesTooLate() } }
    guard let host = try AdminConnection.find(for: name) else {
        return try Database.use(in: .current) { try call(name, arguments, on: $0) }
    }
    // Longer than the host's own limit, so that its verdict arrives.
    let patience = 5.7 + (name.hasPrefix("phone.") ? PhoneTasks.longestWait : 0)
    guard switches else { return try host.call(name, arguments, answerWithin: patience) }
    Interruption.meansUnknownOutcome(json: true)
    return try host.call(
        name, arguments, answerWithin: patience,
        ifUnanswered: .outcomeUnknown("The running host was handed the command, but did not answer"))
}

private func call(_ name: String, _ arguments: JSONValue, on database: Database) throws -> JSONValue {
    let router = Router(try storedCommands(in: database))
    let names = router.commands.map(\.name)
    guard names.contains(name) else {
        throw Failure(
            .unreachable,
            "No host is running, and \(name.quoted) is no command that works without one."
                + "\(suggestion(for: name, among: names)) Start the host with 'tiltwire host'.")
    }
    return try router.callAsOwner(name, arguments)
}

private func storedCommands(in database: Database) throws -> [Command] {
    let devices = try DeviceService(database: database)
    let profiles = try ProfileLibrary(database: database, warn: { Console.messages.print($0) })
    let relays = RelayService(
        database: database, log: { _ in }, onChange: {},
        willSend: { Interruption.meansUnknownOutcome(json: true) })
    return try TokenService(database: database).commands + devices.commands + relays.commands
        + profiles.commands(forgetMode: devices.forgetMode, forgetSensitivity: devices.forgetSensitivity)
}

private func arguments(from operand: String?) throws -> JSONValue {
    guard let operand else { return .object([:]) }
    var json = Array(operand.utf8)
    if operand == "-" {
        do {
            json = try Descriptor(reading: operand).readToEnd(limit: AdminMessage.callLimit)
        } catch {
            throw Failure(
                .badArguments,
                "Cannot read standard input: \(error). It may hold \(AdminMessage.callLimit) bytes of JSON."
            )
        }
    }
    do {
        _ = try JSON.fieldNames(in: json)
        return try JSON.decode(from: json)
    } catch {
        throw Failure(
            .badArguments, #"\#(error) Quote the arguments for the shell, as in '{"name": "garage"}'."#)
    }
}
