import Basics
import Glibc
import Posix

/// An encrypted connection that carries frames and their acknowledgements.
protocol FrameConnection {
    var socket: Descriptor { get }
    /// Encrypts, and leaves the sending to the caller.
    func seal(_ message: [UInt8]) throws -> [UInt8]
    /// Nil if no whole message has come. It does not wait.
    func nextMessage() throws -> [UInt8]?
}

extension FrameConnection {
    /// Nil if the deadline came first.
    func receive(until deadline: Seconds) throws -> [UInt8]? {
        repeat {
            if let message = try nextMessage() { return message }
        } while uptime() < deadline && socket.wait(for: POLLIN, until: deadline)
        return nil
    }
}
