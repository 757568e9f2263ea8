import Glibc

/// The first label of this machine's host name.
package func machineName() -> String {
    var name = [UInt8](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    return String(decoding: name.prefix { $0 != 0 && $0 != UInt8(ascii: ".") }, as: UTF8.self)
}
