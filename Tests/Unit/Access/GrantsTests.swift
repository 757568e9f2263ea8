import Basics
import Commands
import Testing

@testable import Access

struct GrantsTests {
    @Test func eachRightKeepsItsOwnEnd() {
        var grants = Grants([.control])
        grants.add(Grants([.control, .relay], until: 100))
        #expect((grants.firstEnd, grants.lastEnd) == (100, nil))
        #expect(grants.at(99.9).rights == [.control, .relay] && grants.at(100) == Grants([.control]))
        #expect(grants.stored == "control,relay=100" && Grants(stored: grants.stored) == grants)
    }

    @Test func aGuestWithOtherRightsIsStillAGuest() {
        var grants = Grants([.gamepad], until: 100)
        grants.replace(with: [.control])
        #expect(grants == Grants([.control], until: 100))
    }

    @Test func coveringTakesEveryRightForAsLong() {
        #expect(Grants([.control], until: 100).cover(Grants([.gamepad], until: 100)))
        #expect(!Grants([.control], until: 100).cover(Grants([.gamepad])))
        #expect(!Grants([.gamepad]).cover(Grants([.control])))
        #expect(!Grants([.control]).cover(Grants([.control, .relay])))
    }

    @Test func aLinkDoesNotOutlastWhatItGrants() throws {
        var open = Invitations()
        let link = open.add(rights: [.gamepad], term: Term("90s"), purpose: .device, at: 0, date: 1000)
        #expect(link.grants.lastEnd == 1090 && !link.worksOnce)
        #expect(throws: Failure.self) { try open.find(.secret(link.secret), at: 90) }
    }

    @Test func termsAreReadAndTold() {
        #expect(
            ["6h", "90M", "1d12h", "366d", "1s"].map { Term($0)?.seconds } == [
                21600, 5400, 129600, 31_622_400, 1,
            ])
        for bad in ["", "6", "h", "0s", "-1h", "1.5h", "367d", "1m1h", "6h ", "99999999999999999999d", "٣h"] {
            #expect(Term(bad) == nil, "\(bad)")
        }
        #expect(
            ["90m", "10m", "1d1s"].map { "\(Term($0)!)" } == ["1 hour 30 minutes", "10 minutes", "1 day"])
    }

    @Test func aNewcomerGetsAColourThatNobodyHas() {
        let all = Palette.colours
        #expect(Palette.next(after: [all[0], all[2]]) == all[1])
        #expect(Palette.next(after: all + [all[0]]) == all[1])
    }
}
