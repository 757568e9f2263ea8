import Motion
import Sessions
import Testing
import Wire

/// A degree is 35 pixels.
@Suite struct PointingTests {
    private func desktop(_ mode: MotionMode = .pointer, change: (inout Tuning) -> Void = { _ in }) -> Hand {
        var hand = Hand(tuned("BTN_LEFT", "touchpad", change: change), mode: mode)
        hand.axes = [Frame.Axis(control: 1, x: 0, y: 0)]
        hand.turn(right: 4, in: 0.2)
        hand.stay(for: 0.4)
        return hand
    }

    private func swipe(_ hand: inout Hand, _ x: Int16, _ y: Int16) {
        for _ in 0..<10 {
            hand.axes[0].x += x / 10
            hand.axes[0].y += y / 10
            hand.stay(for: 0.02)
        }
    }

    @Test(arguments: [false, true]) func tremorDoesNotUndoASwipeAndPointingGoesOnFromIt(isFiltered: Bool) {
        var hand = desktop { $0.pointerFilter = isFiltered }
        let goal = hand.cursor + [300, -100]
        swipe(&hand, 300, -100)
        #expect(hand.watch { $0.tremble(for: 2) } == [])
        hand.set(0, down: true)
        hand.set(0, down: false)
        hand.tremble(for: 1)
        #expect(isNear(hand.cursor, goal))
        hand.turn(right: 4, in: 0.4)
        hand.stay(for: 0.5)
        #expect(isNear(hand.cursor, goal + [140, 0], within: 3))
        hand.recentre()
        #expect(isNear(hand.cursor, .zero))
    }

    @Test(arguments: [MotionMode.pointer, .aim, .gyro], [0.5, 2.5])
    func aDoubleClickLandsWhereTheCursorWasWhateverTheHandDoes(mode: MotionMode, jolt: Double) {
        var hand = desktop(mode) { $0.steadyClicks = mode == .pointer ? nil : .always }
        let target = hand.cursor
        // The phone dips before the glass feels the finger.
        hand.turn(up: -jolt * 0.6, in: 0.04)
        for _ in 0..<2 {
            hand.set(0, down: true)
            hand.turn(right: 2 * jolt, in: 0.06)
            hand.set(0, down: false)
            hand.turn(right: -2 * jolt, in: 0.08)
        }
        #expect(hand.edges.count == 4 && hand.edges.allSatisfy { isNear($0, target) }, "\(hand.edges)")
        // Nothing of the motion is lost.
        hand.turn(right: 2, up: jolt * 0.6, in: 0.2)
        hand.stay(for: 0.4)
        #expect(isNear(hand.cursor, target + [mode == .gyro ? 80 : 70, 0], within: 2))
    }

    @Test func aLongPressIsNoDrag() {
        var hand = desktop()
        let target = hand.cursor
        hand.set(0, down: true)
        hand.turn(up: -2, in: 0.1)
        hand.tremble(for: 1)
        hand.set(0, down: false, at: pose(pitch: 1, yaw: -4))
        #expect(hand.edges == [target, target])
    }

    @Test(arguments: [(10.0, 0.1), (10, 1), (2, 1)]) func draggingWorks(angle: Double, time: Double) {
        var hand = desktop()
        let start = hand.cursor
        hand.set(0, down: true)
        hand.turn(right: angle, in: time)
        hand.stay(for: 0.3)
        hand.set(0, down: false)
        #expect(hand.edges[0] == start && isNear(hand.edges[1], start + [angle * 34.9, 0]))
    }

    @Test func aClickOnTheMoveIsNotTakenBack() {
        var hand = desktop { $0.predictMotion = false }
        hand.turn(right: 5, in: 0.4)
        let reached = hand.cursor
        hand.set(0, down: true)
        #expect(hand.edges == [reached])
    }

    @Test(arguments: [MotionMode.aim, .gyro, .pointer]) func aShootersAimIsNotFrozen(mode: MotionMode) {
        var hand = desktop(mode) { $0.steadyClicks = mode == .pointer ? .never : nil }
        let start = hand.cursor
        hand.set(0, down: true)
        hand.turn(right: 0.5, in: 0.02)
        #expect(hand.cursor.x > start.x + 15)
    }

    @Test func itReachesEveryCornerAndASwipeLeavesOneAtOnce() {
        var hand = desktop()
        hand.turn(right: -50, up: 30, in: 0.2)
        #expect(hand.cursor == [-960, -540])
        hand.turn(right: 100, up: -60, in: 0.2)
        hand.stay(for: 0.1)
        #expect(hand.cursor == [960, 540])
        swipe(&hand, -10, -20)
        #expect(isNear(hand.cursor, [950, 520]))
        swipe(&hand, -4000, 0)
        #expect(hand.cursor.x == -960)
    }

    @Test(arguments: 0..<3) func aRegionEndsOnItsOwnMonitorsOutermostPixels(monitor: Int) {
        var hand = desktop { ($0.regionX, $0.regionWidth) = (Double(monitor) / 3, 1.0 / 3) }
        for (angle, pixel) in [(-50.0, 0), (100, 1919)] {
            hand.turn(right: angle, in: 0.2)
            // This is how libinput scales an absolute axis.
            #expect(Int((hand.cursor.x / 1920 + 0.5) * 65535 * 5760 / 65536) == 1920 * monitor + pixel)
        }
    }
}
