import Basics
import Commands
import Testing

@testable import Access

struct InvitationTests {
    @Test(arguments: [(Invitation.Purpose.device, 600.0), (.dashboard(sponsor: .owner), 60)])
    func aLinkExpires(purpose: Invitation.Purpose, lifetime: Seconds) throws {
        var open = Invitations()
        let link = open.add(rights: [.admin], purpose: purpose, at: 1000)
        #expect(try open.find(.secret(link.secret), at: 1000 + lifetime - 0.01) == link)
        #expect(throws: Failure.self) { try open.find(.secret(link.secret), at: 1000 + lifetime) }
    }

    @Test func aCodeExpiresWithItsLink() throws {
        var open = Invitations()
        let link = open.add(rights: [.control], purpose: .device, at: 0)
        #expect(try open.find(.code(link.code), at: 599) == link)
        #expect(throws: Failure.self) { try open.find(.code(link.code), at: 600) }
    }

    @Test func aDashboardHasNoCode() {
        var open = Invitations()
        let link = open.add(rights: [.admin], purpose: .dashboard(sponsor: .owner), at: 0)
        #expect(throws: Failure.self) { try open.find(.code(link.code), at: 0) }
    }

    @Test func codesAreReadAsPeopleTypeThem() throws {
        var open = Invitations()
        for _ in 0..<200 {
            let link = open.add(rights: [.control], purpose: .device, at: 0)
            let typed = link.code.lowercased().replacing("0", with: "o").replacing("1", with: "l")
            #expect(try open.find(.code(" \(typed.prefix(4))-\(typed.suffix(4))\n"), at: 0) == link)
        }
    }

    @Test func wrongCodesCountAgainstEachCodeFromWhenItWasOpened() throws {
        var open = Invitations()
        let early = open.add(rights: [.control], purpose: .device, at: 0)
        for _ in 0..<4 { _ = try? open.find(.code(""), at: 0) }
        let late = open.add(rights: [.control], purpose: .device, at: 0)
        _ = try? open.find(.code(String(early.code.dropLast())), at: 0)
        #expect(throws: Failure.self) { try open.find(.code(early.code), at: 0) }
        #expect(try open.find(.code(late.code), at: 0).secret == late.secret)
    }

    @Test func pastTheLimitTheOldestLinkCloses() throws {
        var open = Invitations()
        let links = (0...64).map { _ in open.add(rights: [.control], purpose: .device, at: 0) }
        #expect(throws: Failure.self) { try open.find(.secret(links[0].secret), at: 0) }
        #expect(try open.find(.secret(links[1].secret), at: 0) == links[1])
    }

    @Test func anAddressMayTryAgainAfterAMinute() throws {
        var attempts = Attempts()
        let address = IPAddress(bits: 1)
        for _ in 0..<20 {
            try attempts.admit(address, at: 5)
            attempts.fail(address, at: 5)
        }
        #expect(throws: Failure.self) { try attempts.admit(address, at: 64.9) }
        try attempts.admit(address, at: 65)
    }

    @Test func aLinkTooLongToShowTwiceInARowIsShownTwiceInAColumn() throws {
        let rows = try QRCode.rows(of: String(repeating: "x", count: 100))
        let lines = QRCode.drawing(of: rows, inColour: false).split(separator: "\n")
        #expect(lines.count > rows.count && lines.allSatisfy { $0.count <= 80 })
    }
}
