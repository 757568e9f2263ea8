import Basics
import Glibc
import Posix

/// None if the file cannot be read.
func lines(of path: String) -> [Substring] {
    let bytes = try? Descriptor(path: path, flags: O_RDONLY).readToEnd(limit: 1 << 16)
    return String(decoding: bytes ?? [], as: UTF8.self).split(separator: "\n")
}

/// What one of the system's administration tools printed.
enum ToolOutput {
    case printed([UInt8])
    case notInstalled
    /// The text completes "it …".
    case failed(String)

    /// A user's search path often lacks these, and root should run nothing from it.
    private static let folders = ["/usr/sbin", "/sbin", "/usr/bin"]
    private static let sizeLimit = 16 << 20

    init(of tool: String, _ arguments: [String] = [], before deadline: Seconds) {
        let paths: [String] = Self.folders.map { "\($0)/\(tool)" }
        guard let path = paths.first(where: { access($0, X_OK) == 0 }) else {
            self = .notInstalled
            return
        }
        do {
            self = try Self.run([path] + arguments, before: deadline)
        } catch {
            self = .failed("could not be run: \(error)")
        }
    }

    private static func run(_ words: [String], before deadline: Seconds) throws(Errno) -> ToolOutput {
        let (child, pipes) = try spawn(words)
        var texts: [[UInt8]] = [[], []]
        var open = pipes.map(\.raw)
        while !open.isEmpty, uptime() < deadline, texts[0].count + texts[1].count <= sizeLimit {
            let ready = waitForAny(of: open, until: deadline)
            for (index, pipe) in pipes.enumerated() where ready.contains(pipe.raw) {
                let chunk = (try? pipe.read(upTo: 1 << 16)) ?? []
                if chunk.isEmpty { open.removeAll { $0 == pipe.raw } }
                texts[index] += chunk
            }
        }
        guard open.isEmpty else {
            kill(child, SIGKILL)
            return .failed(
                uptime() < deadline ? "printed over \(sizeLimit >> 20) MiB" : "did not end in time")
        }
        var status: Int32 = 0
        waitpid(child, &status, 0)
        guard status != 0 else { return .printed(texts[0]) }
        let complaint = String(decoding: texts[1].prefix { $0 != UInt8(ascii: "\n") }, as: UTF8.self)
        return .failed(complaint.isEmpty ? "failed" : "says: \(complaint.prefix(200))")
    }

    /// Returns its standard output and error. Its environment is empty, so it speaks English.
    private static func spawn(_ words: [String]) throws(Errno) -> (pid_t, [Descriptor]) {
        let (output, errors) = (try Descriptor.pipe(), try Descriptor.pipe())
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        posix_spawn_file_actions_adddup2(&actions, output.writing.raw, STDOUT_FILENO)
        posix_spawn_file_actions_adddup2(&actions, errors.writing.raw, STDERR_FILENO)
        let arguments = words.map { strdup($0) } + [nil]
        defer { for argument in arguments { free(argument) } }
        var child: pid_t = 0
        let status = withExtendedLifetime((output, errors)) {
            posix_spawn(&child, words[0], &actions, nil, arguments, [nil])
        }
        guard status == 0 else { throw Errno(status) }
        return (child, [output.reading, errors.reading])
    }
}
