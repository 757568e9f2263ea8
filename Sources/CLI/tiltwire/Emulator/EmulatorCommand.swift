import Arguments
import Basics
import DSU
import Glibc
import Posix

let emulatorCommand = Subcommand(
    "emulator", "Prepare an emulator for playing with phones", examples: ["tiltwire emulator setup dolphin"],
    subcommands: [
        Subcommand(
            "setup", "Write an emulator's configuration, and leave every file that exists as it is",
            operands: ["EMULATOR"],
            options: [
                Option(
                    "--folder", "FOLDER", help: "Its configuration folder (default: where it looks itself)"),
                Option("--dsu-port", "N", help: "The host's DSU port (default \(DSUService.defaultPort))"),
                .json,
            ], examples: ["tiltwire emulator setup dolphin"]
        ) { try setUpDolphin($0) }
    ])

private struct SetUp: Encodable {
    struct File: Encodable {
        enum Outcome: String, Encodable {
            case written, unchanged
            /// It was there with other content.
            case kept
        }

        let path: String
        let outcome: Outcome
    }

    let folder: String
    let files: [File]
    /// Whether Dolphin's list of servers is enabled and has the host.
    let knowsHost: Bool
}

private func setUpDolphin(_ given: Invocation) throws {
    guard given.operands[0].lowercased() == "dolphin" else {
        throw Failure(.badArguments, "Only 'dolphin' can be set up, not \(given.operands[0].quoted).")
    }
    let port = try given.integer("--dsu-port", in: 1...UInt16.max) ?? DSUService.defaultPort
    guard let folder = given.text("--folder") ?? DolphinFiles.folder, !folder.isEmpty else {
        throw Failure(.badArguments, "Name Dolphin's configuration folder with --folder.")
    }
    let files = try DolphinFiles.all(port: port).map {
        SetUp.File(path: $0.path, outcome: try place(Array($0.text.utf8), at: "\(folder)/\($0.path)"))
    }
    let servers = String(decoding: content(of: "\(folder)/\(DolphinFiles.serverList)") ?? [], as: UTF8.self)
    let entries = servers.split { "=;\n".contains($0) }.map { $0.trimmed + ";" }
    let knowsHost = entries.contains(DolphinFiles.server(port: port)) && entries.contains("True;")
    let result = SetUp(folder: folder, files: files, knowsHost: knowsHost)
    try Console.result(given.has("--json") ? JSON.text(result) : describe(result, port: port))
}

private func place(_ bytes: [UInt8], at path: String) throws(Failure) -> SetUp.File.Outcome {
    for end in path.indices.dropFirst() where path[end] == "/" { mkdir(String(path[..<end]), 0o777) }
    do throws(Errno) {
        let file = try Descriptor(path: path, flags: O_WRONLY | O_CREAT | O_EXCL, mode: 0o666)
        do { try file.write(bytes) } catch {
            // Half a file would pass for the user's own next time.
            unlink(path)
            throw error
        }
        return .written
    } catch {
        if error.code == EEXIST { return content(of: path) == bytes ? .unchanged : .kept }
        throw Failure(.failed, "Cannot write \(path.printable): \(error). Name another folder with --folder.")
    }
}

private func content(of path: String) -> [UInt8]? {
    try? Descriptor(path: path, flags: O_RDONLY | O_NONBLOCK).readToEnd(limit: 1 << 16)
}

private func describe(_ result: SetUp, port: UInt16) -> String {
    let rows = result.files.map { [$0.outcome == .kept ? "kept yours" : $0.outcome.rawValue, $0.path] }
    let option = port == DSUService.defaultPort ? "--dsu" : "--dsu-port \(port)"
    let server =
        "In Dolphin's Controllers > Alternate Input Sources, tick Enable and add the server 'Tiltwire', "
        + "127.0.0.1, port \(port)."
    let steps =
        ["Run 'tiltwire host \(option) --profile wii', or with the profile nunchuk, and start Dolphin anew."]
        + (result.knowsHost ? [] : [server])
        + ["In Controllers, configure each Emulated Wii Remote: load 'Tiltwire 1' for the first, and so on."]
    return "In \(result.folder.printable):\n\(table(rows, indent: "  "))\n\n"
        + steps.enumerated().map { "\($0.offset + 1). \($0.element)" }.joined(separator: "\n")
}
