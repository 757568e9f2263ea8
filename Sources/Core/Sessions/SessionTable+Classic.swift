import Basics
import Motion
import Wire

extension SessionTable {
    /// Takes one classic datagram. True if it is owed a pong.
    package mutating func receive(
        classic bytes: UnsafeRawBufferPointer, from peer: Endpoint, at now: Seconds
    ) throws(Drop) -> Bool {
        let packet: ClassicPacket
        do { packet = try ClassicPacket(decoding: bytes) } catch { throw Drop(error) }
        if case .pong = packet { throw .unknownType }

        guard let index = unlessExpired(all.indices.first { all[$0].sender.isClassic(at: peer) }, at: now)
        else {
            try open(for: packet, from: peer, at: now)
            return true
        }
        all[index].hear(at: now)
        switch packet {
        case .rotation(let roll, let pitch, let yaw):
            all[index].follow(
                Seat.Reading(attitude: Attitude(roll: roll, pitch: pitch, yaw: yaw), time: now), &output)
        case .button(let button, let down):
            if let control = all[index].layout.control(UInt8(button.index), revision: 0) {
                all[index].set(control, down: down, &output)
            }
        case .disconnect:
            end(.goodbye, at: index)
        case .ping, .pong:
            return true
        }
        return false
    }

    @inline(never)
    private mutating func open(for packet: ClassicPacket, from peer: Endpoint, at now: Seconds) throws(Drop) {
        guard classicNetworks.contains(where: { $0.contains(peer.address) }) else { throw .notAllowed }
        guard case .ping = packet else { throw .noSession }
        _ = try open(for: Sender(.classic, from: peer), stream: nil, at: now)
    }
}
