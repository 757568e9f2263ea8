import Basics
import Motion

/// A player's number, and the gamepad that goes with it. It outlives the player, neutral.
package struct Seat: Sendable {
    /// The latest of a player's motion, in the picture's axes.
    package struct Reading: Equatable, Sendable {
        package var attitude: Attitude?
        /// Radians per second.
        package var rates: SIMD3<Float>?
        /// With gravity, in g.
        package var acceleration: SIMD3<Float>?
        /// The sensor's, or for a classic client that of arrival.
        package var time: Seconds
    }

    /// From 1.
    package let number: UInt8
    package internal(set) var isTaken = false
    package internal(set) var gamepad = Gamepad()
    package internal(set) var reading: Reading?
    var lastSender: Sender?
}

extension [Seat] {
    /// The free seat that this sender had, else the lowest that is free. A classic client has no identity but
    /// its address, and may come back from another port.
    func place(for sender: Sender) -> Int? {
        func isSame(_ seat: Seat) -> Bool {
            guard let last = seat.lastSender, !seat.isTaken, last.device == sender.device else {
                return false
            }
            return sender.device != nil || last.endpoint.address == sender.endpoint.address
        }
        return firstIndex { isSame($0) && $0.lastSender?.endpoint == sender.endpoint } ?? firstIndex(
            where: isSame)
            ?? firstIndex { !$0.isTaken }
    }
}
