import Glibc

package struct Errno: Error, Equatable, CustomStringConvertible {
    package let code: Int32

    package init(_ code: Int32) { self.code = code }

    package var description: String {
        String(cString: strerror(code)) + (code == EMFILE ? " (see 'ulimit -n')" : "")
    }
}

/// Makes a call that returns -1 on failure, again if a signal interrupted it.
@discardableResult
package func systemCall<Value: FixedWidthInteger>(_ call: () -> Value) throws(Errno) -> Value {
    while true {
        let value = call()
        if value != -1 { return value }
        if errno != EINTR { throw Errno(errno) }
    }
}
