import Basics
import CEvdev
import Motion
import Seeded
import Testing
import Wire

@testable import DualSense
@testable import Sessions

/// A gamepad, and a game that adds up its rates by their stamps.
private struct Game {
    private(set) var now: Seconds = 100
    private(set) var report: [UInt8] = []
    /// In degrees, about the gamepad's axes.
    private(set) var angles = SIMD3<Double>.zero
    /// In degrees a second, about its upward axis.
    private(set) var yawRates: [Double] = []
    var seat = Seat(number: 1)
    private var input = DualSenseInput()
    private var stamp: UInt32?

    init() { read() }

    func vector(at start: Int) -> SIMD3<Double> {
        SIMD3(
            (0..<3).map { axis in Double(report.withUnsafeBytes { $0.number(at: start + 2 * axis) as Int16 })
            })
    }

    /// A frame whose sum is this many degrees to the left.
    mutating func turn(to degrees: Double, session: Int = 1) {
        seat.reading = Seat.Reading(time: now, turned: [0, 0, degrees * .pi / 180], session: session)
        send()
    }

    mutating func send() {
        input.follow(seat)
        read()
    }

    mutating func wait(until end: Seconds) {
        while input.reportedAt + DualSenseInput.repeatInterval < end {
            now = input.reportedAt + DualSenseInput.repeatInterval
            read()
        }
        now = max(now, end)
    }

    private mutating func read() {
        var bytes: [UInt8] = []
        input.report(GamepadControls(seat.gamepad), at: now) { bytes = Array($0) }
        report = bytes
        let new: UInt32 = bytes.withUnsafeBytes { $0.number(at: 29) }
        let step = Int32(bitPattern: new &- (stamp ?? new &- 1))
        #expect(step > 0)
        stamp = new
        angles += vector(at: 17) / 16 * Double(step) / 3e6
        yawRates.append(vector(at: 17).y / 16)
    }
}

@Suite struct GyroscopeTests {
    @Test(arguments: 0..<40) func aQuarterTurnSurvivesJitterAndLoss(seed: Int) {
        var (game, random) = (Game(), Seeded(seed))
        let samples = [3, 9, 60, 600][seed % 4]
        game.turn(to: 0)
        for sample in 1...samples + 30 where !random.chance(0.3) {
            game.wait(until: 100 + Double(sample) / 60 + random.number(0...0.02))
            game.turn(to: 90 * min(Double(sample) / Double(samples), 1))
        }
        #expect((game.angles - [0, 90, 0]).length < 0.01)
        #expect(game.vector(at: 17) == .zero)
    }

    @Test func aSteadyTurnHasASteadyRate() {
        var game = Game()
        for sample in 0...60 {
            game.wait(until: 100 + Double(sample) / 60)
            game.turn(to: Double(sample))
        }
        #expect(game.yawRates.dropFirst(10).allSatisfy { abs($0 - 60) < 0.2 })
    }

    @Test func anotherSessionsSumIsNoTurn() {
        var game = Game()
        game.turn(to: 10)
        game.turn(to: 500, session: 2)
        game.wait(until: 101)
        #expect(game.angles == .zero)
    }

    @Test func anAttitudeAloneGivesRatesAndGravityButAJumpOfItIsNoTurn() {
        var game = Game()
        for (step, pitch) in [0, 0.1, 0.2, 1.5].enumerated() {
            game.wait(until: 100 + Double(step) / 60)
            game.seat.reading = Seat.Reading(
                attitude: Attitude(roll: 0, pitch: pitch, yaw: 0), time: game.now)
            game.send()
        }
        game.wait(until: 101)
        #expect((game.angles - [11.459, 0, 0]).length < 0.01)
        #expect((game.vector(at: 23) / 8192 - [0, 0.0707, -0.9975]).length < 0.001)
    }

    @Test func whatIsBeyondTheSensorsRangeIsClamped() {
        var game = Game()
        game.turn(to: 0)
        game.seat.reading = Seat.Reading(
            acceleration: [1000, 1000, 0], time: 1, turned: [-1e12, 0, 0], session: 1)
        game.send()
        #expect(game.vector(at: 17) == [-32767, 0, 0] && game.vector(at: 23) == [32767, 0, -32768])
        game.wait(until: 101)
        #expect(game.vector(at: 17) == .zero)
    }
}

@Suite struct ReportTests {
    @Test func theDpadRunsClockwiseAndOppositesCancel() {
        let (up, right, down, left) = (BTN_DPAD_UP, BTN_DPAD_RIGHT, BTN_DPAD_DOWN, BTN_DPAD_LEFT)
        let rounds = [
            [up], [up, right], [right], [right, down], [down], [down, left], [left], [left, up], [up, down],
        ]
        for (direction, held) in rounds.enumerated() {
            var game = Game()
            for code in held { _ = game.seat.gamepad.hold(KeyCode(code), true) }
            game.send()
            #expect(game.report[9] == direction)
        }
    }

    @Test func aBatteryThatIsUnknownIsFull() {
        var game = Game()
        let batteries = [nil, (4, false), (57, true), (100, false), (100, true)] as [(UInt8, Bool)?]
        let told = batteries.map { battery in
            game.seat.battery = battery.map { Battery(percent: $0.0, isCharging: $0.1) }
            game.send()
            return game.report[54]
        }
        #expect(told == [0x2A, 0, 0x15, 0x0A, 0x2A])
    }
}
