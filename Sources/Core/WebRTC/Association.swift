import Basics

/// As much of SCTP (RFC 9260 and RFC 3758) as one data channel needs that is unordered and never retransmits.
///
/// It acknowledges what never came, which hides loss from the browser's congestion control. That suits a low
/// rate of messages that supersede each other, and nothing else. Once open, it has no timer and allocates nothing.
package struct Association {
    /// No packet that it writes is longer.
    package static let longestPacket = 1280
    package static let longestAnswer = 256

    private static let ports: UInt32 = 5000 << 16 | 5000
    private static let headerSize = 12
    private static let window: UInt32 = 1 << 20
    private static let longestHeartbeat = 256
    /// Messages without an answer share a SACK, which is due before they fill a browser's smallest window.
    private static let mostUnacknowledged = 6
    /// The flags of DATA: it begins and ends a message, and waits for no other.
    private static let whole: UInt8 = 3
    private static let unordered: UInt8 = 4
    private static let binaryMessage: UInt32 = 53

    package enum State { case initiating, echoingCookie, open, closed }

    private enum Chunk: UInt8 {
        case data = 0
        case initiation = 1
        case initiationAck = 2
        case sack = 3
        case heartbeat = 4
        case heartbeatAck = 5
        case abort = 6
        case shutdown = 7
        case cookieEcho = 10
        case cookieAck = 11
        case forwardTSN = 192
    }

    package private(set) var state = State.initiating
    private let tag: UInt32
    private var peerTag: UInt32 = 0
    private var cookie: [UInt8] = []
    private var nextTSN: UInt32
    private var highestSeen: UInt32 = 0
    private var unacknowledged = 0
    /// Whether the browser waits for answers that were lost.
    private var peerHasGaps = false

    /// Both should be random.
    package init(tag: UInt32, firstTSN: UInt32) { (self.tag, nextTSN) = (max(tag, 1), firstTSN) }

    /// What to send, and to repeat, until it is open. The browser's own INIT is ignored, since it backs off.
    package func greeting(in buffer: UnsafeMutableRawBufferPointer) -> UnsafeRawBufferPointer? {
        var packet = startPacket(in: buffer)
        switch state {
        case .initiating:
            Self.begin(.initiation, length: 20, in: &packet)
            packet.put(tag)
            packet.put(Self.window)
            // One stream each way.
            packet.put(UInt32(0x0001_0001))
            packet.put(nextTSN)
            // The parameter Forward-TSN-Supported.
            packet.put(UInt32(0xc000_0004))
        case .echoingCookie:
            Self.begin(.cookieEcho, length: cookie.count, in: &packet)
            cookie.withUnsafeBytes { packet.put($0) }
        case .open, .closed: break
        }
        return Self.seal(packet)
    }

    /// Gives each whole message to `answer`, and returns the reply, if one is owed. Of several answers only the
    /// last is sent.
    package mutating func receive(
        _ packet: UnsafeRawBufferPointer, replyingIn buffer: UnsafeMutableRawBufferPointer,
        answer: (_ message: UnsafeRawBufferPointer) -> UnsafeRawBufferPointer?
    ) -> UnsafeRawBufferPointer? {
        guard packet.count >= Self.headerSize, packet.bigEndian(at: 0) == Self.ports,
            packet.bigEndian(at: 4) == tag, packet.number(at: 8) == Self.checksum(of: packet)
        else { return nil }
        var (offset, owesSack) = (Self.headerSize, false)
        var heartbeat: UnsafeRawBufferPointer?
        var lastAnswer: UnsafeRawBufferPointer?
        while state != .closed, let value = Self.value(in: packet, at: offset) {
            switch Chunk(rawValue: packet[offset]) {
            case .abort, .shutdown: state = .closed
            case .initiationAck where state == .initiating:
                return takeInitiationAck(value) ? greeting(in: buffer) : nil
            case _ where state == .initiating: return nil
            case .cookieAck: state = .open
            case .data where value.count > 12:
                state = .open
                unacknowledged += 1
                see(value.bigEndian(at: 0))
                // Browsers cut even small messages up when their window is nearly shut. A later one will do.
                guard packet[offset + 1] & Self.whole == Self.whole,
                    value.bigEndian(at: 8) == Self.binaryMessage
                else {
                    owesSack = true
                    break
                }
                lastAnswer = answer(value.part(12..<value.count)) ?? lastAnswer
            case .forwardTSN where value.count >= 4:
                owesSack = true
                see(value.bigEndian(at: 0))
            case .sack where value.count >= 12: peerHasGaps = value.bigEndian(at: 8) != UInt16(0)
            case .heartbeat where value.count <= Self.longestHeartbeat: heartbeat = value
            default: break
            }
            offset += 4 + padded(value.count)
        }
        owesSack = owesSack || lastAnswer != nil || unacknowledged >= Self.mostUnacknowledged
        guard state != .closed, owesSack || heartbeat != nil else { return nil }

        var reply = startPacket(in: buffer)
        if let heartbeat {
            Self.begin(.heartbeatAck, length: heartbeat.count, in: &reply)
            reply.put(heartbeat)
        }
        if owesSack {
            unacknowledged = 0
            Self.begin(.sack, length: 12, in: &reply)
            reply.put(highestSeen)
            reply.put(Self.window)
            // No gaps and no duplicates.
            reply.put(UInt32(0))
        }
        if let lastAnswer { append(lastAnswer, to: &reply) }
        return Self.seal(reply)
    }

    private mutating func append(_ message: UnsafeRawBufferPointer, to packet: inout PacketWriter) {
        precondition((1...Self.longestAnswer).contains(message.count))
        // Only when needed, because the browser answers each with a packet of its own.
        if exchange(&peerHasGaps, with: false) {
            Self.begin(.forwardTSN, length: 4, in: &packet)
            packet.put(nextTSN &- 1)
        }
        Self.begin(.data, flags: Self.whole | Self.unordered, length: 12 + message.count, in: &packet)
        packet.put(nextTSN)
        // Stream 0, and no number in it.
        packet.put(UInt32(0))
        packet.put(Self.binaryMessage)
        packet.put(message)
        nextTSN &+= 1
    }

    /// The numbers wrap around.
    private mutating func see(_ number: UInt32) {
        if Int32(truncatingIfNeeded: number &- highestSeen) > 0 { highestSeen = number }
    }

    @inline(never)
    private mutating func takeInitiationAck(_ chunk: UnsafeRawBufferPointer) -> Bool {
        let stateCookie: UInt16 = 7
        var offset = 16
        while let value = Self.value(in: chunk, at: offset) {
            if chunk.bigEndian(at: offset) == stateCookie {
                guard value.count <= Self.longestPacket - Self.headerSize - 4,
                    chunk.bigEndian(at: 0) != UInt32(0)
                else { return false }
                (state, cookie) = (.echoingCookie, Array(value))
                (peerTag, highestSeen) = (chunk.bigEndian(at: 0), chunk.bigEndian(at: 12) &- 1)
                return true
            }
            offset += 4 + padded(value.count)
        }
        return false
    }

    /// Of the chunk or the parameter at `offset`. Nil at the end, and if its length is wrong.
    @inline(__always)
    private static func value(in bytes: UnsafeRawBufferPointer, at offset: Int) -> UnsafeRawBufferPointer? {
        guard offset + 4 <= bytes.count else { return nil }
        let length = Int(bytes.bigEndian(at: offset + 2) as UInt16)
        return length >= 4 && offset + length <= bytes.count ? bytes.part(offset + 4..<offset + length) : nil
    }

    private func startPacket(in buffer: UnsafeMutableRawBufferPointer) -> PacketWriter {
        var packet = PacketWriter(buffer)
        packet.put(Self.ports)
        packet.put(peerTag)
        packet.put(UInt32(0))
        return packet
    }

    private static func begin(_ chunk: Chunk, flags: UInt8 = 0, length: Int, in packet: inout PacketWriter) {
        packet.put(chunk.rawValue)
        packet.put(flags)
        packet.put(UInt16(4 + length))
    }

    /// Nil without a chunk.
    private static func seal(_ packet: PacketWriter) -> UnsafeRawBufferPointer? {
        guard packet.count > headerSize else { return nil }
        packet.buffer.put(crc32c(packet.written), at: 8)
        return packet.written
    }

    /// As if its own place held zeros.
    private static func checksum(of packet: UnsafeRawBufferPointer) -> UInt32 {
        let head = withUnsafeBytes(of: UInt32(0)) { crc32c($0, after: crc32c(packet.part(0..<8))) }
        return crc32c(packet.part(headerSize..<packet.count), after: head)
    }
}
