import Glibc
import Posix

/// None if the file cannot be read.
func lines(of path: String) -> [Substring] {
    let bytes = try? Descriptor(path: path, flags: O_RDONLY).readToEnd(limit: 1 << 16)
    return String(decoding: bytes ?? [], as: UTF8.self).split(separator: "\n")
}
