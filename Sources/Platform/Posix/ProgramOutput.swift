import Basics
import Glibc

/// Runs a program from the PATH, and returns its standard output whatever its exit status. It is killed if it has
/// not closed that by the deadline, an `uptime()`, or writes more than a megabyte.
package func output(of words: [String], before deadline: Seconds) throws(Errno) -> [UInt8] {
    let (child, reading) = try start(words)
    defer {
        kill(child, SIGKILL)
        _ = try? systemCall { waitpid(child, nil, 0) }
    }
    var bytes: [UInt8] = []
    while reading.wait(for: POLLIN, until: deadline) {
        let chunk = try reading.read(upTo: 1 << 14)
        if chunk.isEmpty { return bytes }
        bytes += chunk
        guard bytes.count <= 1 << 20 else { throw Errno(EFBIG) }
    }
    throw Errno(ETIMEDOUT)
}

private func start(_ words: [String]) throws(Errno) -> (child: pid_t, output: Descriptor) {
    // Unlike pipe(2), this can keep the ends from a program that another thread starts meanwhile.
    var ends: [Int32] = [-1, -1]
    try systemCall { socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) }
    defer { close(ends[1]) }
    let reading = try Descriptor { ends[0] }

    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO)
    for stream in [STDIN_FILENO, STDERR_FILENO] {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
    }
    // Our threads block every signal, and the program would inherit that.
    var (attributes, noSignals) = (posix_spawnattr_t(), sigset_t())
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    sigemptyset(&noSignals)
    posix_spawnattr_setsigmask(&attributes, &noSignals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))

    let copies = words.map { strdup($0) } + [nil]
    defer { for word in copies { free(word) } }
    var child = pid_t()
    let status = posix_spawnp(&child, words[0], &actions, &attributes, copies, environ)
    guard status == 0 else { throw Errno(status) }
    return (child, reading)
}
