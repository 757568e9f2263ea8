import EventLoop
import Glibc
import Input
import Posix

/// Sees to it that no signal which can be caught leaves a key down. Keep the watchers while the loop runs.
func watchSignals(loop: Loop, input: InputHub) -> [Watcher] {
    // An output file that has reached its size limit is a stalled output, not the end of the host.
    signal(SIGXFSZ, SIG_IGN)

    func on(_ number: Int32, _ action: @escaping () -> Void) -> Watcher {
        let watcher = Watcher(on: loop, action)
        watcher.watch(signal: number)
        return watcher
    }
    let endings = [SIGINT, SIGTERM, SIGQUIT] + (isIgnored(SIGHUP) ? [] : [SIGHUP])
    let suspension = on(SIGTSTP) {
        input.prepareForSuspension()
        raise(SIGSTOP)
    }
    return endings.map { on($0, loop.stop) } + [suspension]
}
