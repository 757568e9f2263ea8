import Basics
import Testing

@testable import Native

struct AdmissionTests {
    private var admission = Admission()
    private var made = 0

    /// Each has a random of its own.
    private mutating func hello(from address: String) -> Hello {
        made += 1
        var bytes = [UInt8](repeating: 0, count: 59)
        (bytes[0], bytes[13], bytes[27], bytes[28]) = (22, 1, UInt8(made & 255), UInt8(made >> 8))
        return bytes.withUnsafeBytes { Hello($0, from: Endpoint(IPAddress(address)!, port: 5000))! }
    }

    private mutating func examined(at now: Seconds) -> Int {
        let hellos = (0..<100).map { _ in hello(from: "10.0.0.1") }
        return hellos.count { admission.mayExamine($0, at: now) }
    }

    private mutating func started(_ count: Int, addresses: Int, at now: Seconds) -> Int {
        let hellos = (0..<count).map { hello(from: "10.0.\($0 % addresses / 256).\($0 % addresses % 256)") }
        return hellos.count { admission.mayStart($0, at: now) }
    }

    @Test mutating func oneSocketHas32HellosExaminedAndThen40ASecond() {
        let counts = [100, 100.02, 100.5, 200].map { examined(at: $0) }
        #expect(counts == [32, 0, 20, 32])
    }

    @Test mutating func oneAddressStarts64HandshakesAndThen20ASecond() {
        let counts = [100, 100.04, 101, 200].map { started(100, addresses: 1, at: $0) }
        #expect(counts == [64, 0, 20, 64])
    }

    @Test mutating func allTogetherStart128HandshakesAndThen250ASecond() {
        let counts = [100, 100.003, 100.2, 200].map { started(400, addresses: 400, at: $0) }
        #expect(counts == [128, 0, 50, 128])
    }

    @Test mutating func anAddressOverItsLimitSpendsNothingOfTheOthers() {
        let counts = [1, 400].map { started(400, addresses: $0, at: 100) }
        #expect(counts == [64, 64])
    }

    @Test mutating func aHelloThatStartedAHandshakeIsRefusedWhileItsCookieIsGood() {
        let hello = hello(from: "10.0.0.1")
        let hasStarted = admission.mayExamine(hello, at: 100) && admission.mayStart(hello, at: 100)
        let again = [100, 110, 119.9, 120].map { admission.mayExamine(hello, at: $0) }
        #expect(hasStarted && again == [false, false, false, true])
    }
}
