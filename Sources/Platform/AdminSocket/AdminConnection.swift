import Basics
import Glibc
import Posix
import Store

/// A connection to the running host, good for one command.
package struct AdminConnection {
    private let socket: Descriptor

    /// Nil if no host is running on the folder. Commands use `find` or `required`, which know the system service.
    /// One that is starting or stopping is waited for.
    init?(in folder: DataFolder) throws(Failure) {
        let deadline = uptime() + 5
        while true {
            do {
                socket = try SocketFile(inFolder: folder.path).connect()
                return
            } catch {
                guard SocketFile.meansNoListener(error) else {
                    throw Failure(
                        .unreachable,
                        "Cannot reach the host in \(folder.path.printable): \(error).",
                        cure: "Check that it is running, and that the folder is yours.")
                }
            }
            guard let process = folder.host else { return nil }
            guard uptime() < deadline else {
                throw Failure(
                    .unreachable,
                    "A host (process \(process)) is running on \(folder.path.printable), but takes no commands, "
                        + "so nothing was done.",
                    cure: "Restart it.")
            }
            usleep(10_000)
        }
    }

    init(toSystemService socket: Descriptor) { self.socket = socket }

    /// The host does not begin the command after `startWithin`. `ifUnanswered` is thrown if the call has
    /// left and no answer came back within `answerWithin`, in which case the command may have run.
    package func call<Reply: Decodable>(
        _ command: String, _ arguments: some Encodable = Empty(), startWithin: Seconds = 3,
        answerWithin: Seconds = 5.5,
        ifUnanswered: Failure = Failure(
            .unreachable, "The host did not answer.",
            cure: "Check that it is not stopped.")
    ) throws -> Reply {
        let start = uptime()
        let message = AdminMessage.Call(
            command: command, arguments: String(decoding: try JSON.bytes(arguments), as: UTF8.self),
            deadline: start + startWithin)
        let line = try JSON.bytes(message) + [AdminMessage.terminator]
        guard line.count <= AdminMessage.callLimit else {
            throw Failure(.badArguments, "The command is larger than \(AdminMessage.callLimit) bytes.")
        }
        guard let bytes = try? exchange(line, before: start + answerWithin) else { throw ifUnanswered }
        let answer: AdminMessage.Answer<Reply> = try JSON.decode(from: bytes)
        guard let result = answer.result else { throw answer.error ?? ifUnanswered }
        return result
    }

    private func exchange(_ line: [UInt8], before deadline: Seconds) throws(Errno) -> [UInt8] {
        try socket.write(line, before: deadline)
        var answer: [UInt8] = []
        while answer.last != AdminMessage.terminator {
            guard socket.wait(for: POLLIN, until: deadline) else { throw Errno(ETIMEDOUT) }
            let chunk = try socket.read(upTo: 1 << 16)
            guard !chunk.isEmpty else { throw Errno(ECONNRESET) }
            answer += chunk
        }
        return answer
    }
}
