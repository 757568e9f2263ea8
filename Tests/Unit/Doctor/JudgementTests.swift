import Basics
import Daemon
import Doctor
import Testing

let link = LinkFacts(
    address: IPAddress("10.0.0.2")!, name: "desk.local",
    holder: .init(name: "wlan0", network: Network("10.0.0.0/24")!, hasCarrier: true, isVirtual: false),
    isLinkLocal: false)

func situation(folder: String = "/home/me/tiltwire", isRunning: Bool = false) -> Situation {
    let setup = Setup(dataFolder: folder)
    return Situation(
        host: isRunning ? .running(setup) : .absent, setup: setup, isRoot: false, hasServiceData: false,
        invocation: ["/usr/bin/tiltwire", "doctor"])
}

private let day = 86400
private let warned = 76 * day
private let moments: [Int] = [-1, 0, warned, warned + 1, 90 * day + 1]

@Test(arguments: zip(moments, [Finding.Status.problem, .ok, .ok, .note, .problem]))
func aCertificateOverItsLife(now: Int, status: Finding.Status) {
    var certificate = Certificate(chain: "")
    (certificate.validFrom, certificate.validUntil, certificate.names) = (0, 90 * day, ["desk.local"])
    let facts = CertificateFacts.users(certificate)
    #expect(facts.finding(for: link, in: situation(), at: now).status == status)
}

@Test func aHostThatFellBackToThePreviewNeedsARestart() {
    let facts = UinputFacts(access: .granted, hasScreen: true)
    #expect(facts.finding(in: situation()).status == .ok)
    #expect(facts.finding(in: situation(isRunning: true)).fix == "It can be used now: restart the host.")
}

@Test func theSystemServiceNeedsNoUinputEvenBesideAScreen() {
    let facts = UinputFacts(access: .refused(Failure(.failed, "No. Mend it.")), hasScreen: true)
    #expect(facts.finding(in: situation(isRunning: true)).fix == "Mend it.")
    #expect(facts.finding(in: situation(folder: Setup.serviceFolder, isRunning: true)).status == .ok)
}
