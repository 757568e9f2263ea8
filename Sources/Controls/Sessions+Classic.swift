import Basics
import Motion
import Wire

extension Sessions {
    /// Takes one classic datagram. True if it is owed a pong.
    package mutating func receive(
        classic bytes: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds
    ) throws(Drop) -> Bool {
        let packet: ClassicPacket
        do { packet = try ClassicPacket(decoding: bytes) } catch { throw Drop(error) }
        if case .pong = packet { throw .unknownType }

        let sender = Sender(.classic, from: peer)
        guard let index = all.firstIndex(where: { $0.sender == sender }) else {
            guard classicNetworks.contains(where: { $0.contains(peer.address) }) else { throw .notAllowed }
            guard case .ping = packet else { throw .noSession }
            _ = try open(for: sender, stream: nil, at: now)
            return true
        }
        guard now < all[index].deadline else {
            // The host was suspended, and this packet has waited for too long.
            end(.silence, at: index)
            throw .noSession
        }
        all[index].hear(sender, at: now)
        switch packet {
        case .rotation(let roll, let pitch, let yaw):
            all[index].turn(to: Attitude(roll: roll, pitch: pitch, yaw: yaw), at: now, &desktop)
        case .button(let button, let down):
            if let control = bindings.control(UInt8(button.index), revision: 0) {
                all[index].set(control, down: down, bindings, &desktop)
            }
        case .disconnect:
            end(.goodbye, at: index)
        case .ping, .pong:
            return true
        }
        return false
    }
}
