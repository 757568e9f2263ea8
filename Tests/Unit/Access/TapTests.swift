import Basics
import Testing

@testable import Web

struct TapTests {
    @Test(arguments: [(99.4, false), (99.6, true), (103, true), (103.01, false)])
    func aTapLastsThreeSeconds(now: Seconds, isFresh: Bool) throws {
        let tap = try Tap(query: ["tap": "a", "run": "r", "at": "100"])
        #expect((tap.refusal(inRun: "r", at: now) == nil) == isFresh)
    }

    @Test func aTapIsNotForgottenWhileItCouldStillBeResent() {
        var taps = Taps()
        var statuses: [Int] = []
        func begin(_ number: Int, at now: Seconds) -> Bool {
            taps.begin("\(number)", at: now) { statuses.append($0.status) }
        }
        for number in 0..<64 {
            #expect(begin(number, at: 0))
            taps.finish("\(number)", with: JSONResponse(json: []))
        }
        #expect(!begin(64, at: 3.4) && statuses.last == 429)
        #expect(!begin(0, at: 3.4) && statuses.last == 200)
        #expect(begin(64, at: 3.6))
    }
}
