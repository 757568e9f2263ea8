import Basics
import Motion

package enum Transport: String, Codable, Sendable {
    case classic, websocket, post, dtls
}

/// Where a packet came from.
package struct Sender: Equatable, Sendable {
    package let transport: Transport
    package let endpoint: Endpoint
    /// The paired device that the transport has authenticated.
    package let device: Int?
    /// Names a connection whose closing ends the session, if the transport has such a thing.
    package let connection: Int?

    package init(_ transport: Transport, from endpoint: Endpoint, device: Int? = nil, connection: Int? = nil)
    {
        self.transport = transport
        self.endpoint = endpoint
        self.device = device
        self.connection = connection
    }

    func isClassic(at peer: Endpoint) -> Bool { device == nil && endpoint == peer }
}

/// A paired device that may send input, with the settings in which it departs from the host's.
package struct PairedPlayer: Equatable, Sendable {
    package let id: Int
    package let name: String
    package let mode: MotionMode?
    package let sensitivity: Double?
    package let pointerFit: PointerFit

    package init(
        id: Int, name: String, mode: MotionMode? = nil, sensitivity: Double? = nil,
        pointerFit: PointerFit = PointerFit()
    ) {
        self.id = id
        self.name = name
        self.mode = mode
        self.sensitivity = sensitivity
        self.pointerFit = pointerFit
    }
}
