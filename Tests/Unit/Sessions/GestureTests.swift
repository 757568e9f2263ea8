import Basics
import Profiles
import Seeded
import Sessions
import Testing
import Wire

extension Phone {
    fileprivate mutating func next(right: Int = 0, up: Int = 0, zoom: Int = 0, rightClicks: Int = 0)
        -> [UInt8]
    {
        frame.sequence &+= 1
        let sums = [right, right >> 8, up, up >> 8, zoom, rightClicks, 0].map(UInt8.init(truncatingIfNeeded:))
        return frame.bytes(records: [Frame.Record.gestures, 7] + sums)
    }
}

extension Profile {
    fileprivate static var withTouchpad: Profile { builtIn.first { $0.name == "pointer" }! }
}

extension Table {
    /// As in `+KEY_LEFTCTRL wheel:2`.
    fileprivate mutating func story() -> String {
        reports().compactMap {
            switch $0 {
            case .key(let key, let isDown, _): "\(isDown ? "+" : "-")\(key)"
            case .scroll(_, let dy): "wheel:\(dy)"
            case .fineScroll(let steps, _): "fine:\(steps.y)"
            case .movement, .axes: nil
            }
        }.joined(separator: " ")
    }
}

@Suite struct GestureTests {
    var table = Table(profile: .withTouchpad)

    @Test mutating func scrollingIsExactThoughFramesAreLostAndTheSumsWrap() {
        var (phone, random) = (Phone(joining: &table), Seeded(7))
        for step in 1...400 {
            let frame = phone.next(right: -7 * step, up: 250 * step)
            if step == 400 || Bool.random(using: &random) { table.send(frame: frame) }
        }
        var sums = (steps: SIMD2<Int32>.zero, notches: SIMD2<Int32>.zero)
        for case .fineScroll(let steps, let notches) in table.reports() {
            sums = (sums.steps &+ steps, sums.notches &+ notches)
        }
        #expect(sums.steps == [-2800, 100_000] && sums.notches == [-23, 833])
    }

    @Test mutating func eachRightClickCountsOnce() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(rightClicks: 2))
        table.send(frame: phone.next(rightClicks: 2))
        table.wait(0.25)
        #expect(table.story() == "+BTN_RIGHT -BTN_RIGHT +BTN_RIGHT -BTN_RIGHT")
    }

    @Test mutating func aPinchHasCtrlWellBeforeAndAfterItsWheelAndAScrollWaits() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(zoom: 1))
        table.send(frame: phone.next(up: 30, zoom: 3))
        table.wait(0.025)
        let steps = (0..<5).map { _ in
            defer { table.wait(0.05) }
            return table.story()
        }
        #expect(steps == ["+KEY_LEFTCTRL", "wheel:3", "-KEY_LEFTCTRL", "fine:30", ""])
    }

    @Test mutating func anEndInMidPinchLiftsCtrl() {
        var phone = Phone(joining: &table)
        table.send(frame: phone.next(zoom: -1))
        table.sessions.dismiss(device: 1)
        table.wait(1)
        #expect(table.story() == "+KEY_LEFTCTRL -KEY_LEFTCTRL")
    }

    @Test mutating func aProfileWithoutATouchpadTakesNoneNowOrLater() {
        var phone = Phone(joining: &table)
        table.sessions.layouts = Layouts(standard: Layout(.classic, revision: 2))
        table.send(frame: phone.next(up: 120, zoom: 1, rightClicks: 1))
        table.sessions.layouts = Layouts(standard: Layout(.withTouchpad, revision: 3))
        table.send(frame: phone.next(up: 125, zoom: 1, rightClicks: 1))
        table.wait(1)
        #expect(table.story() == "fine:5")
    }
}
