import Basics
import CProbe
import Glibc
import Posix

/// A process of ours, killed when the last reference goes.
final class Child {
    /// In an emulated guest on a busy machine, Python alone can take over a minute to start.
    static let patience: Seconds = 240

    let pid: pid_t
    private let name: String
    private let logPath: String
    private var status: Int32?

    init(
        _ words: [String], in workspace: Workspace, variables: [String: String] = [:], processor: Int32? = nil
    ) throws {
        name = words[0].printable
        logPath = workspace.newPath("log")
        let log = try Descriptor(path: logPath, flags: O_WRONLY | O_CREAT | O_APPEND)
        let settings = variables.merging(["TMPDIR": workspace.path, "NO_COLOR": "1"]) { own, _ in own }.map {
            "\($0)=\($1)"
        }
        let lists = [words, settings].map { list in list.map { strdup($0) } + [nil] }
        defer { for word in lists.joined() { free(word) } }
        pid = try checked(process_spawn(lists[0], lists[1], workspace.path, processor ?? -1, log.raw))
        withExtendedLifetime(log) {}
    }

    deinit {
        guard status == nil else { return }
        kill(pid, SIGKILL)
        waitpid(pid, nil, 0)
    }

    /// Its standard output and standard error.
    var log: String { text(of: logPath) }

    /// Waits for it to succeed, and returns its log.
    @discardableResult
    func finish(within limit: Seconds = patience) throws(Failure) -> String {
        let deadline = uptime() + limit
        while !hasEnded, uptime() < deadline { sleep(for: 0.02) }
        guard status == 0 else { throw failure(status == nil ? "did not finish" : "failed") }
        return log
    }

    /// Waits for a whole line that holds `words`, and returns what follows them.
    @discardableResult
    func awaitLine(_ words: String) throws(Failure) -> Substring {
        let deadline = uptime() + Self.patience
        while true {
            let isOver = hasEnded || uptime() > deadline
            for line in log.split(separator: "\n", omittingEmptySubsequences: false).dropLast() {
                if let start = line.indices.first(where: { line[$0...].hasPrefix(words) }) {
                    return line[start...].dropFirst(words.count)
                }
            }
            if isOver { throw failure("never said \(words.quoted)") }
            sleep(for: 0.02)
        }
    }

    /// Returns once it has stopped.
    func pause() {
        kill(pid, SIGSTOP)
        var info = siginfo_t()
        waitid(P_PID, id_t(pid), &info, WSTOPPED | WEXITED | WNOWAIT)
    }

    func resume() { kill(pid, SIGCONT) }

    /// Of all its threads, in the kernel too.
    func processorTime() throws(Failure) -> Seconds {
        var (clock, time) = (clockid_t(), timespec())
        guard clock_getcpuclockid(pid, &clock) == 0, clock_gettime(clock, &time) == 0 else {
            throw failure("has no processor clock")
        }
        return Seconds(time.tv_sec) + Seconds(time.tv_nsec) / 1e9
    }

    var hasRealTimeThread: Bool {
        entries(of: "/proc/\(pid)/task").compactMap { Int32($0) }.contains { process_is_real_time($0) }
    }

    func failure(_ problem: String) -> Failure {
        let lines = log.split(separator: "\n").suffix(12).map { "\n  " + $0.printable }
        return Failure(.failed, "\(name) \(problem).\(lines.isEmpty ? "" : " It said:")\(lines.joined())")
    }

    var hasEnded: Bool {
        var result: Int32 = 0
        if status == nil, waitpid(pid, &result, WNOHANG) == pid { status = result }
        return status != nil
    }
}
