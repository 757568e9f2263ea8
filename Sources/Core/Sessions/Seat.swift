import Basics
import Motion
import Wire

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
        /// Radians, summed from a start that holds only within the session with this id.
        package var turned: SIMD3<Double>?
        package var session = 0
    }

    /// How long a paired player may be away before newcomers get their seat.
    package static var keptFor: Seconds { 600 }

    /// From 1.
    package let number: UInt8
    package internal(set) var isTaken = false
    package internal(set) var gamepad = Gamepad()
    package internal(set) var reading: Reading?
    package internal(set) var battery: Battery?
    /// Whether its player is kept from the keyboard and the mouse.
    var isPadsOnly = false
    var claim: Claim?
}

extension Seat {
    /// Who sits in a seat, or last did.
    struct Claim: Sendable {
        let device: DeviceID?
        /// Unknown after a restart.
        var endpoint: Endpoint?
        /// Counts once they have left.
        var keptUntil = -Seconds.infinity

        /// A classic client has no identity but its address, and may come back from another port.
        func isOf(_ sender: Sender) -> Bool {
            device == sender.device && (device != nil || endpoint?.address == sender.endpoint.address)
        }
    }
}
