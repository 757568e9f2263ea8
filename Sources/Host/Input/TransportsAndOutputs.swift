import Basics
import Sessions
import Wire

/// A way for frames to reach the sessions. It belongs to the loop.
package protocol InputTransport: AnyObject {
    /// Is offered each datagram of the shared UDP port that is no classic packet. Nil if it is of another kind,
    /// and false if it is junk.
    func receive(datagram: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds) -> Bool?
    /// Called once the loop has stopped.
    func finish()
}

extension InputTransport {
    package func receive(datagram: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds) -> Bool? {
        nil
    }
    package func finish() {}
}

/// A place for what the sessions yield. It belongs to the loop.
package protocol OutputTarget: AnyObject {
    /// A line for the log, if it is there at the start.
    var summary: String? { get }

    /// Takes the state's reports or changed seats, and allocates nothing. It is `inout` so that it is not copied.
    func deliver(_ state: inout OutputState, at now: Seconds)
    /// Adds what games have sent to that player's gamepad.
    func complete(_ acknowledgement: inout Acknowledgement, at now: Seconds)
}

extension OutputTarget {
    package var summary: String? { nil }
    package func complete(_ acknowledgement: inout Acknowledgement, at now: Seconds) {}
}
