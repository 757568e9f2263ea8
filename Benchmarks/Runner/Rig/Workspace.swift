import Basics
import CProbe
import Glibc
import Posix

/// A temporary folder. From its making on, a parent process stands by to remove it and to end every child,
/// however this process ends.
final class Workspace {
    let path: String
    private var named = 0

    init() throws {
        let base = environment("TMPDIR").flatMap { $0.hasPrefix("/") ? $0 : nil } ?? "/tmp"
        var template = Array("\(base)/tiltwire-bench-XXXXXX".utf8CString)
        guard
            let made = template.withUnsafeMutableBufferPointer({
                mkdtemp($0.baseAddress!).map { String(cString: $0) }
            })
        else {
            throw Failure(.failed, "Cannot make a folder in \(base.printable): \(Errno(errno)). Set TMPDIR.")
        }
        path = made
        try checked(process_supervise(path))
    }

    /// A path in the folder that has not been given out before.
    func newPath(_ name: String) -> String {
        named += 1
        return "\(path)/\(named)-\(name)"
    }
}
