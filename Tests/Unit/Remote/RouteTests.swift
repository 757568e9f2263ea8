import Basics
import Connections
import DTLS
import Seeded
import Store
import Testing
import Wire

@Suite struct RouteTests {
    @Test(arguments: [
        ("192.0.2.1:26780/", "192.0.2.1:26780"), ("[fd00::2]:8443/?garage&udp=99", "[fd00::2]:99"),
        ("desk.local/?udp=5", "desk.local:5"), ("desk.local:7", "desk.local:7"),
    ])
    func aLinkNamesItsHost(place: String, host: String) throws {
        #expect(try PairingLink(" https://\(place)#\(secret.uppercased())\n").host.description == host)
    }

    /// The digest is the start of what `printf '^%.0s' $(seq 16) | sha256sum` prints.
    @Test func anIdentityIsADigestOfTheSecret() throws {
        #expect(
            try PairingLink("https://desk/#\(secret)").credential.identity
                == "link:749cc6424efbf42812a3f8e805f9a7d2")
    }

    @Test func aLinkLeadsToItsOwnKeyAndToNoOther() throws {
        let link = try PairingLink("https://desk/#\(secret)")
        let known = [
            KnownHost(link: "link:other", key: [1], address: "\(desk)"),
            KnownHost(link: link.credential.identity, key: [2], address: "elsewhere"),
        ]
        let route = Route(to: [desk], named: "desk", link: link, known: known)
        #expect(
            route.credentials == [Credential(.key, secret: [2]), link.credential] && !route.allowsClassic)
    }

    @Test func withoutALinkTheKeysOfThatAddressComeFirst() {
        let known = (0..<20).map { KnownHost(link: "\($0)", key: [$0], address: $0 == 15 ? "\(desk)" : "") }
        let route = Route(to: [deskByIPv6, desk], named: "desk", link: nil, known: known)
        #expect(route.credentials.flatMap(\.secret) == [15, 0, 1, 2, 3, 4, 5, 6] && !route.allowsClassic)
    }

    @Test func pairingMessagesSurviveTheWireAndNoPartOfOnePasses() throws {
        var chance = Seeded(1)
        let request = PairingMessage(key: chance.bytes(32), name: "Sofá")
        let answer = PairingAnswer(.refused, reason: "No.")
        #expect(try (request.bytes + [9]).withUnsafeBytes(PairingMessage.init(decoding:)) == request)
        #expect(try (answer.bytes + [9]).withUnsafeBytes(PairingAnswer.init(decoding:)) == answer)
        for length in request.bytes.indices {
            #expect(
                (try? request.bytes.prefix(length).withUnsafeBytes(PairingMessage.init(decoding:))) == nil)
        }
    }
}
