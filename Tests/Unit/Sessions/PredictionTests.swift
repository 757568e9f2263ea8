import Basics
import Motion
import Seeded
import Sessions
import Testing
import Wire

extension Phone {
    /// The next sample, 20 ms on, of a turn to the right at so many radians a second.
    fileprivate mutating func turning(at rate: Double, held: [UInt8] = []) -> [UInt8] {
        let yaw = (frame.gyro?.sum.z ?? 0) - rate * 0.02
        frame.gyro = Frame.Gyro(rates: [0, 0, Float(-rate)], sum: [0, 0, yaw])
        return next(held: held, yaw: yaw)
    }
}

extension Table {
    fileprivate mutating func steps() -> [Int32] {
        reports().compactMap { if case .movement(.by(let dx, _)) = $0 { dx } else { nil } }
    }
}

@Suite struct PredictionTests {
    @Test func aFrameMovesAtOnceAndTheMotionGoesOnFor50MillisecondsAtMost() {
        var table = Table()
        var phone = Phone(joining: &table)
        table.send(frame: phone.turning(at: 1))
        #expect(table.steps() == [42])
        table.wait(1)
        let steps = table.steps()
        #expect(steps.count == 25 && steps.allSatisfy { (1...5).contains($0) })
        #expect(steps.reduce(2, +) == 100 && table.sessions.output.deadline == .infinity)
    }

    @Test func aSlowTurnWakesNoMoreThanItsCountsNeed() {
        var table = Table()
        var phone = Phone(joining: &table)
        table.send(frame: phone.turning(at: 0.04))
        #expect(table.sessions.output.deadline > table.now + 0.005)
        table.wait(1)
        #expect(!table.steps().contains(0))
    }

    @Test(
        arguments: [MotionMode.aim, .gyro, .pointer],
        ["rest", "repeat", "no rates", "clutch", "recentre", "goodbye", "silence", "layout", "mode"])
    func travelIsTheSameAsWithoutIt(mode: MotionMode, end: String) {
        func play(predicts: Bool) -> (cursor: SIMD2<Int32>, reports: Int) {
            var own = profile("clutch")
            own.tuning.predictMotion = predicts
            var (table, random) = (Table(mode: mode, profile: own), Seeded(1))
            var phone = Phone(joining: &table)
            for _ in 0..<20 {
                table.send(frame: phone.turning(at: random.number(0.3...1)))
                table.wait(random.number(0.01...0.03))
            }
            switch end {
            case "rest": table.send(frame: phone.turning(at: 0))
            case "repeat":
                table.wait(0.1)
                phone.frame.sequence += 1
                table.send(frame: phone.frame.bytes())
            case "no rates":
                phone.frame.gyro = nil
                table.send(frame: phone.next())
            case "clutch": table.send(frame: phone.turning(at: 1, held: [0]))
            case "recentre":
                phone.frame.recentreCount += 1
                table.send(frame: phone.turning(at: 1))
            case "goodbye":
                phone.frame.isGoodbye = true
                table.send(frame: phone.turning(at: 1))
            case "silence": table.wait(2)
            case "layout": table.sessions.layouts.standard = Layout(own, revision: 2)
            default: table.sessions.settings.mode = .off
            }
            table.wait(0.2)
            #expect(table.sessions.output.deadline == .infinity)
            let reports = table.reports()
            let cursor = reports.reduce(SIMD2<Int32>.zero) { cursor, report in
                switch report {
                case .movement(.by(let dx, let dy)): cursor &+ SIMD2(dx, dy)
                case .movement(.to(let x, let y)): SIMD2(x, y)
                default: cursor
                }
            }
            return (cursor, reports.count)
        }
        let (predicted, held) = (play(predicts: true), play(predicts: false))
        #expect(predicted.cursor == held.cursor && held.cursor.x > 100)
        #expect(held.reports <= 21 && predicted.reports > 150)
    }

    @Test(arguments: MotionMode.allCases) func aNoisySensorAtRestSetsNoTimer(mode: MotionMode) {
        var (table, random) = (Table(mode: mode), Seeded(2))
        var phone = Phone(joining: &table)
        for _ in 0..<300 {
            let rates = SIMD3((0..<3).map { _ in random.number(0.1...0.9) * degree })
            phone.frame.gyro = Frame.Gyro(
                rates: SIMD3(rates), sum: (phone.frame.gyro?.sum ?? .zero) + rates * 0.02)
            table.send(frame: phone.next(yaw: random.number(-0.05...0.05) * degree))
            #expect(table.sessions.output.deadline == .infinity)
            table.wait(0.02)
        }
    }

    @Test func sixteenPlayersShareEachWakeUpAndReport() {
        var table = Table()
        for id in 1...16 {
            table.sessions.admit(DeviceSettings(id: id, name: "Phone"))
            var phone = Phone(joining: &table, device: id)
            table.send(frame: phone.turning(at: 1), device: id)
            table.wait(0.0007)
        }
        _ = table.reports()
        table.wait(0.02)
        #expect(table.steps().count == 10)
    }

    @Test func absurdRatesOverflowNothing() {
        var own = profile()
        (own.tuning.countsPerTurn, own.tuning.gyroSensitivity, own.tuning.gyroAcceleration) = (1e6, 50, 10)
        var table = Table(mode: .gyro, profile: own)
        var phone = Phone(joining: &table)
        for rate in [1000.0, -1000, 1000] {
            table.send(frame: phone.turning(at: rate))
            table.wait(0.06)
        }
        #expect(table.steps().map(abs).max() ?? 0 > 1_000_000)
    }
}
