import Basics
import Testing

@Suite struct BasicsTests {
    @Test(arguments: [
        ("192.168.1.0/24", "192.168.1.200", true), ("192.168.1.77/24", "::ffff:192.168.1.1", true),
        ("192.168.1.0/24", "192.168.2.1", false), ("127.0.0.1", "127.0.0.2", false),
        ("0.0.0.0/0", "8.1.2.3", true),
        ("0.0.0.0/0", "::1", false), ("::/0", "10.0.0.1", false), ("::/0", "fd00::1", true),
        ("fd00::/8", "fe00::", false),
        ("::ffff:10.0.0.0/104", "10.9.9.9", true),
    ])
    func networksHoldTheirAddresses(network: String, address: String, holds: Bool) {
        #expect(Network(network)?.contains(IPAddress(address)!) == holds)
    }

    @Test(arguments: [
        "", "/", "10.0.0.0/", "10.0.0.0/33", "::/129", "10.0.0.0/-1", "10.0.0/8", "a/8", "::/1/2",
    ])
    func malformedNetworksAreRefused(text: String) { #expect(Network(text) == nil) }

    @Test(arguments: [
        ("box", "box:9"), ("box:1", "box:1"), ("::1", "[::1]:9"), ("[::1]", "[::1]:9"),
        ("[::1]:1", "[::1]:1"),
        ("box:0", nil), ("box:65536", nil), (":1", nil), ("box:", nil),
    ])
    func destinationsAreReadAsTyped(text: String, meant: String?) {
        #expect(HostAndPort(text, defaultPort: 9)?.description == meant)
    }

    @Test func textCannotSteerATerminal() {
        #expect("é\n\u{1b}[1m\u{9b}\u{202e}".printable == "é\\u{a}\\u{1b}[1m\\u{9b}\\u{202e}")
    }

    @Test func aThrottleLetsABurstThroughAndThenOnePerInterval() {
        var throttle = Throttle(burst: 2, interval: 10)
        #expect([0, 0, 0, 9, 10, 11, 99, 99, 99].filter { throttle.admits(at: $0) } == [0, 0, 10, 99, 99])
    }
}
