import Motion
import Seeded
import Testing

/// Feeds samples 20 ms apart, unless told otherwise. At sensitivity 0.5 the gain is 2000 counts per radian.
struct Player {
    var injector: MotionInjector
    var time = 0.0

    init(
        _ mode: MotionMode = .aim, sensitivity: Double = 0.5, screen: Screen = .standard,
        guarded: Bool = false
    ) {
        injector = MotionInjector(
            settings: MotionSettings(mode: mode, sensitivity: sensitivity, screen: screen),
            source: guarded ? .native : .classic)
    }

    @discardableResult
    mutating func hold(roll: Double = 0, pitch: Double = 0, yaw: Double = 0, after gap: Double = 0.02)
        -> Movement?
    {
        time += gap
        return injector.inject(Attitude(roll: roll, pitch: pitch, yaw: yaw), at: time)
    }
}

extension Movement? {
    var counts: SIMD2<Int> { if case .by(let dx, let dy) = self { [Int(dx), Int(dy)] } else { .zero } }
}

@Suite struct AimTests {
    @Test(arguments: MotionMode.allCases) func theFirstSampleMovesNothing(mode: MotionMode) {
        var player = Player(mode)
        #expect(player.hold(roll: 1, pitch: 0.7, yaw: 2) == nil)
    }

    @Test(arguments: [(0.0, 50, 25), (0.5, 200, 100), (1.0, 350, 175)] as [(Double, Int32, Int32)])
    func turningRightAndUpMovesRightAndUp(sensitivity: Double, dx: Int32, dy: Int32) {
        var player = Player(sensitivity: sensitivity)
        player.hold(pitch: 0.2, yaw: 1)
        #expect(player.hold(pitch: 0.25, yaw: 0.9) == .by(dx: dx, dy: -dy))
    }

    @Test func aSoftRollTurnsUntilThePhoneIsLevel() {
        var player = Player()
        player.hold()
        // (0.16 − 0.06) · 200 · 0.5
        #expect(player.hold(roll: 0.16) == .by(dx: 10, dy: 0))
        #expect(player.hold(roll: -0.16) == .by(dx: -10, dy: 0))
        #expect(player.hold(roll: 0.06) == nil)
    }

    @Test func aHardRollAlsoMovesTheCentre() {
        var player = Player()
        player.hold()
        // (0.7 − 0.06) · 100 + (0.7 − 0.2) / 100 · 2000
        #expect(player.hold(roll: 0.7) == .by(dx: 74, dy: 0))
    }

    @Test(arguments: [25, 50, 200]) func turningSpeedIgnoresTheRate(hertz: Int) {
        var player = Player()
        player.hold()
        #expect(
            (0..<hertz).map { _ in player.hold(roll: 0.16, after: 1 / Double(hertz)).counts.x }.reduce(0, +)
                == 500)
    }

    @Test func aGapCountsAsATenthOfASecondAndTimeGoingBackAsNone() {
        var player = Player()
        player.hold()
        #expect(player.hold(roll: 0.16, after: 1.5) == .by(dx: 50, dy: 0))
        #expect(player.hold(roll: 0.16, after: -1) == nil)
    }

    @Test func fractionsCarryOver() {
        var player = Player()
        player.hold()
        let steps = (1...100).map { player.hold(pitch: Double($0) * 1e-4, yaw: Double($0) * -1e-4).counts }
        #expect(steps.reduce(.zero, &+) == [20, -20])
    }

    @Test func passingBehindTheCentreIsASmallStep() {
        var player = Player()
        for yaw in [0, 1.5, Double.pi - 0.01] { player.hold(yaw: yaw) }
        #expect(player.hold(yaw: -.pi + 0.01) == .by(dx: -40, dy: 0))
    }

    @Test(arguments: 0..<50) func theCountsSumToTheAngle(seed: Int) {
        var random = Seeded(seed)
        let sensitivity = random.number(0...1)
        var player = Player(sensitivity: sensitivity)
        var (yaw, pitch, total) = (0.0, 0.0, SIMD2<Int>.zero)
        player.hold()
        for _ in 0..<500 {
            yaw += random.number(-0.9...1)
            pitch = random.number(-1.5...1.5)
            let roll = random.number(-0.06...0.06)
            total &+=
                player.hold(roll: roll, pitch: pitch, yaw: wrap(yaw), after: random.number(0...0.2)).counts
        }
        let gain = 500 + 3000 * sensitivity
        #expect(abs(Double(total.x) + yaw * gain) < 0.501)
        #expect(abs(Double(total.y) + pitch * gain) < 0.501)
    }

    @Test func wrapKeepsPiAndNotMinusPi() {
        #expect(wrap(.pi) == .pi)
        #expect(wrap(-.pi) == .pi)
        #expect(abs(wrap(7) - (7 - 2 * .pi)) < 1e-12)
    }
}

@Suite struct PointerTests {
    @Test func theAngleFromTheCentreIsThePosition() {
        var player = Player(.pointer)
        player.hold(yaw: 1)
        #expect(player.hold(yaw: 1) == .to(x: 32768, y: 32768))
        // 1160 of 1920, and 440 of 1080
        #expect(player.hold(pitch: 0.05, yaw: 0.9) == .to(x: 39594, y: 26699))
    }

    @Test func itStaysTwoPixelsInside() throws {
        var player = Player(.pointer, screen: try #require(Screen("1000x500")))
        player.hold()
        #expect(player.hold(pitch: 1, yaw: 1) == .to(x: 131, y: 262))
        #expect(player.hold(pitch: -1, yaw: -1) == .to(x: 65404, y: 65273))
    }

    @Test func onlyAHardRollMovesIt() {
        var player = Player(.pointer)
        player.hold()
        #expect(player.hold(roll: 0.2) == .to(x: 32768, y: 32768))
        // 970 of 1920
        #expect(player.hold(roll: 0.7) == .to(x: 33109, y: 32768))
    }
}

@Test func theClassicSmootherGoesHalfwayButNotAcrossTheSeam() {
    var smoother = ClassicSmoother()
    #expect(smoother.smooth(Attitude(roll: 1, pitch: 0.5, yaw: 3)) == Attitude(roll: 1, pitch: 0.5, yaw: 3))
    #expect(
        smoother.smooth(Attitude(roll: 0, pitch: 1, yaw: -3)) == Attitude(roll: 0.5, pitch: 0.75, yaw: -3))
}
