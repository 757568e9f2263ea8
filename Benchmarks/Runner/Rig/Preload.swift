import FoundationEssentials
import Glibc
import Posix

extension Bench {
    /// Compiles C, and returns the variables that load it into a child. Without a compiler, the report says what
    /// had to be left out.
    func preload(_ code: String, for purpose: String) throws -> [String: String]? {
        let (source, library) = (workspace.newPath("preload.c"), workspace.newPath("preload.so"))
        try Descriptor(path: source, flags: O_WRONLY | O_CREAT).write(Array(code.utf8))
        let compile = ["cc", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library, source]
        guard (try? Child(compile, in: workspace).finish()) != nil else {
            report.note("Not measured, for lack of a C compiler such as gcc: \(purpose).")
            return nil
        }
        // LD_PRELOAD splits at spaces and colons, which the name within the child's folder cannot have.
        return ["LD_PRELOAD": "./" + URL(filePath: library).lastPathComponent]
    }
}
