import Basics
import Testing
import WebRTC

func bytes(_ text: String) -> [UInt8] { [UInt8](hexadecimal: text.filter { !$0.isWhitespace })! }

/// RFC 5769, section 2.1.
private let sample = bytes(
    """
    00010058 2112a442 b7e7a701 bc34d686 fa87dfae 80220010 5354554e 20746573 7420636c 69656e74
    00240004 6e0001ff 80290008 932ff9b1 51263b36 00060009 6576746a 3a683676 59202020
    00080014 9aeaa70c bfd8cb56 781ef2b5 b2d3f249 c1b571a2 80280004 e57a3bcf
    """)

/// With other attributes in place of the fingerprint.
private func sample(endingIn text: String) -> [UInt8] {
    var message = sample.dropLast(8) + bytes(text)
    (message[2], message[3]) = (UInt8((message.count - 20) >> 8), UInt8((message.count - 20) & 255))
    return Array(message)
}

private func response(
    to request: [UInt8], from address: String = "192.0.2.1", password: String = "VOkJxbRl1RmTxUk/WvJxBt"
) -> [UInt8]? {
    let peer = Endpoint(IPAddress(address)!, port: 32853)
    var room = [UInt8](repeating: 0xee, count: BindingRequest.longest)
    return request.withUnsafeBytes { request in
        room.withUnsafeMutableBytes {
            BindingRequest(request)?.response(to: peer, password: Array(password.utf8), in: $0).map(
                Array.init)
        }
    }
}

@Test func theSampleRequestIsRead() {
    sample.withUnsafeBytes {
        let request = BindingRequest($0)
        #expect(request.map { Array($0.ufrag) } == Array("evtj".utf8))
        #expect(request?.isNominating == false)
    }
}

/// The headers and addresses are those of sections 2.2 and 2.3. Those samples also name their software, so the
/// digests and checksums here were computed with Python's hmac and zlib.
@Test func responsesMatchTheSamples() {
    let head = "2112a442 b7e7a701 bc34d686 fa87dfae"
    let four = """
        0101002c \(head) 00200008 0001a147 e112a643
        00080014 74c9371e bf314854 8518699c 3e3174c2 0dd9e68a 80280004 fae4043a
        """
    let six = """
        01010038 \(head) 00200014 0002a147 0113a9fa a5d3f179 bc25f4b5 bed2b9d9
        00080014 ee33a055 5319eec1 0ad5fbfd f8733d19 6e552b3c 80280004 5ded7186
        """
    #expect(response(to: sample) == bytes(four))
    #expect(response(to: sample, from: "2001:db8:1234:5678:11:2233:4455:6677") == bytes(six))
    #expect(bytes(six).count == BindingRequest.longestResponse)
}

@Test func anyChangeToARequestLeavesItUnanswered() {
    #expect(response(to: sample, password: "VOkJxbRl1RmTxUk/WvJxBu") == nil)
    let bare = sample(endingIn: "")
    #expect(response(to: bare) != nil)
    for index in bare.indices {
        var changed = bare
        changed[index] ^= 1
        #expect(response(to: changed) == nil, "byte \(index)")
        #expect(response(to: Array(bare[..<index])) == nil, "\(index) bytes")
    }
    #expect(response(to: sample(endingIn: "80280004 e57a3bce")) == nil)
    #expect(response(to: sample(endingIn: "80220008 00000000")) == nil)
    #expect(response(to: sample(endingIn: "802201c0" + String(repeating: "00", count: 448))) == nil)
}

@Test func whatFollowsTheDigestDoesNotCount() {
    sample(endingIn: "00250000").withUnsafeBytes { #expect(BindingRequest($0)?.isNominating == false) }
}

@Test func fingerprintsAreThirtyTwoPairs() {
    let digest = (0..<32).map { UInt8($0 * 8) }
    let text = Fingerprint.text(digest)
    #expect(text.hasPrefix("00:08:10:") && text.hasSuffix(":F0:F8"))
    #expect(Fingerprint.bytes(text) == digest && Fingerprint.bytes(text.lowercased()) == digest)
    for bad in ["", text + ":00", "G" + text.dropFirst(), "0:008" + text.dropFirst(5)] {
        #expect(Fingerprint.bytes(bad) == nil, "\(bad)")
    }
}
