import Basics
import Daemon
import Testing

@testable import Doctor

private let link = {
    var setup = Setup(dataFolder: "")
    setup.name = "desk.local"
    return LinkFacts(for: setup)
}()

private func situation(folder: String = "/home/me/tiltwire", isRunning: Bool = false) -> Situation {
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
    let facts = UinputFacts(
        access: .refused(Failure(.failed, "No. Not at all.", cure: "Mend it.")), hasScreen: true)
    #expect(facts.finding(in: situation(isRunning: true)).fix == "Mend it.")
    #expect(facts.finding(in: situation(folder: Setup.serviceFolder, isRunning: true)).status == .ok)
}

@Test func aCureIsKeptApartWhateverTheCauseHolds() throws {
    let failure = Failure(.failed, "Cannot read a. b.", cure: "Look. Then mend it.")
    let finding = Finding.problem(.host, failure)
    #expect((finding.message, finding.fix) == ("Cannot read a. b.", "Look. Then mend it."))
    let fields: [String: String] = try JSON.decode(from: JSON.bytes(failure))
    #expect(fields == ["code": "failed", "message": "Cannot read a. b. Look. Then mend it."])
}
