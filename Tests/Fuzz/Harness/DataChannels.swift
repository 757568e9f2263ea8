import Basics
import COpenSSL
import WebRTC

extension Subject {
    /// A connectivity check. If the first byte is odd, the rest is signed first.
    static let stun = Subject(name: "stun", seeds: stunSeeds) { input in
        let rest = Array(input.dropFirst())
        let message = (input.first ?? 0) % 2 == 1 ? signed(rest) : rest
        let room = UnsafeMutableRawBufferPointer.allocate(byteCount: BindingRequest.longest, alignment: 1)
        defer { room.deallocate() }
        return try message.withUnsafeBytes { bytes in
            guard let request = BindingRequest(bytes) else { return false }
            let peer = Endpoint(IPAddress(bits: input[0] & 2 == 0 ? 0xffff_0a00_0001 : 1), port: 9)
            try check(request.response(to: peer, password: [0], in: room) == nil, "Another password fails")
            guard let response = request.response(to: peer, password: password, in: room) else {
                return false
            }
            try check(response.count <= BindingRequest.longestResponse, "A response is short")
            try check(response[4..<20].elementsEqual(message[4..<20]), "It names the request")
            let isSigned = stride(from: 20, through: message.count - 24, by: 4).contains {
                signed(Array(message[..<$0]))[$0...] == message[$0..<$0 + 24]
            }
            try check(isSigned, "Only a signed request is answered")
            return true
        }
    }

    /// Packets from a browser that has finished DTLS. A step whose action is odd gets a good header.
    static let sctp = Subject(name: "sctp", seeds: sctpSeeds) { input in
        var association = Association(tag: 7, firstTSN: .max)
        let room = UnsafeMutableRawBufferPointer.allocate(byteCount: Association.longestPacket, alignment: 1)
        defer { room.deallocate() }
        var hasDelivered = false
        for step in Script(input).steps {
            let packet = step.action % 2 == 1 ? withChecksum(sctpHeader + step.bytes) : step.bytes
            let before = association.state
            var messages = 0
            let reply = packet.withUnsafeBytes {
                association.receive($0, replyingIn: room) { message in
                    messages += 1
                    return UnsafeRawBufferPointer(rebasing: message.prefix(Association.longestAnswer))
                }.map(Array.init)
            }
            hasDelivered = hasDelivered || messages > 0
            if before == .closed || !packet.starts(with: sctpHeader[..<8]) || packet != withChecksum(packet) {
                try check(reply == nil && messages == 0 && association.state == before, "Junk does nothing")
            }
            try check(before != .initiating || messages == 0, "No message comes before the handshake")
            for sent in [reply, association.greeting(in: room).map(Array.init)].compactMap(\.self) {
                try check(sent == withChecksum(sent), "A packet has the right checksum")
                var offset = 12
                while offset + 4 <= sent.count {
                    offset += max((Int(sent[offset + 2]) << 8 + Int(sent[offset + 3]) + 3) & ~3, 4)
                }
                try check(offset == sent.count, "Its chunks fill it")
            }
        }
        return hasDelivered
    }

    private static let password = Array("password".utf8)
    private static let sctpHeader: [UInt8] = [0x13, 0x88, 0x13, 0x88, 0, 0, 0, 7, 0, 0, 0, 0]

    /// With MESSAGE-INTEGRITY at its end, and its length put right.
    private static func signed(_ message: [UInt8]) -> [UInt8] {
        guard message.count >= 20 else { return message }
        var (bytes, digest) = (message, [UInt8](repeating: 0, count: 20))
        bytes.replaceSubrange(2..<4, with: UInt16(truncatingIfNeeded: bytes.count + 4).wireBytes.reversed())
        HMAC(EVP_sha1(), password, Int32(password.count), bytes, bytes.count, &digest, nil)
        return bytes + [0, 8, 0, 20] + digest
    }

    private static func withChecksum(_ packet: [UInt8]) -> [UInt8] {
        var bytes = packet
        bytes.overwrite(at: 8, with: 0)
        bytes.overwrite(at: 8, with: bytes.withUnsafeBytes { crc32c($0) })
        return bytes
    }

    private static var stunSeeds: [[UInt8]] {
        let request = [UInt8](
            hexadecimal: "000100002112a4420102030405060708090a0b0c00060003613a620000250000")!
        return [[1] + request, [3] + request, [0] + signed(request)]
    }

    private static var sctpSeeds: [[UInt8]] {
        let packets = [
            "0200001c00000009000100000001000100000001" + "0007000801020304", "0b000004",
            "03000014fffffffe000100000001000000020002" + "0007001100000001000000000000003501000000",
            "0400000800010004", "c000000800000005", "06000004",
        ]
        return [
            Script.input(setup: 0, packets.map { Script.Step(action: 1, bytes: [UInt8](hexadecimal: $0)!) })
        ]
    }
}
