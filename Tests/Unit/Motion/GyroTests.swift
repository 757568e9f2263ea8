import AimQuality
import Foundation
import Motion
import Testing

private func gyro(_ change: (inout Tuning) -> Void = { _ in }) -> MotionSettings {
    var settings = MotionSettings(mode: .gyro)
    change(&settings.tuning)
    return settings
}

private let level = Attitude(roll: 0, pitch: 0, yaw: 0)

@Suite struct GyroTests {
    @Test func aDegreeOfTurnIsTheSetDegreesOfView() {
        var injector = MotionInjector(settings: gyro { ($0.gyroSensitivity, $0.countsPerTurn) = (3, 3600) })
        #expect(injector.inject(level, turned: [5, 6, 7], at: 0) == nil)
        #expect(
            injector.inject(level, turned: [5 + degree, 6, 7 - 2 * degree], at: 0.02) == .by(dx: 60, dy: -30))
    }

    @Test(arguments: [(10.0, 40), (70, 420), (200, 1600)] as [(Double, Int32)])
    func accelerationRisesBetweenItsTwoSpeeds(speed: Double, dx: Int32) {
        var injector = MotionInjector(settings: gyro { $0.gyroAcceleration = 2 })
        _ = injector.inject(level, turned: .zero, at: 0)
        #expect(injector.inject(level, turned: [0, 0, -speed * 0.1 * degree], at: 0.1) == .by(dx: dx, dy: 0))
    }

    /// Flat, upright, leaning back, rolled, and on either edge.
    @Test(arguments: [(0.0, 0.0), (0, 90), (0, 120), (50, 30), (90, 0), (-90, 0)], [true, false])
    func turningRightAndUpWorksHoweverThePhoneIsHeld(grip: (roll: Double, pitch: Double), hasRates: Bool)
        throws
    {
        var trial = Trial(gyro())
        trial.hasRates = hasRates
        let track = trial.run(for: 2) {
            Attitude(
                roll: grip.roll * degree, pitch: (grip.pitch + 15 * max($0 - 1, 0)) * degree,
                yaw: -40 * min($0, 1) * degree)
        }
        #expect(abs(track[60].x - 40) < 0.1 && abs(track[60].y) < 0.1, "\(track[60])")
        // The picture's width is level only for the first three; for the others, player space approximates.
        #expect(
            abs(track[120].x - 40) < 0.1 && abs(track[120].y - 15) < (grip.roll == 0 ? 0.1 : 3),
            "\(track[120])")
    }

    @Test func meetsItsQualityTargets() {
        let quality = AimQuality(gyro())
        #expect(quality.drift < 1)
        #expect(quality.steadyTurnError < 1)
        #expect(quality.travelSpread < 1)
        #expect(quality.lag(at: 3) > 20)
        #expect(AimQuality(gyro { $0.gyroSmoothing = 30 }).lag(at: 30.1) == 0)
    }

    @Test func biasIsLearnedEvenIfTheAttitudeCreepsWithIt() {
        let track = Trial(gyro()).run(for: 65) { Attitude(roll: 0, pitch: 0, yaw: 0.5 * degree * $0) }
        #expect(abs(track[65 * 60].x - track[5 * 60].x) < 0.1)
    }

    @Test func aSteadyTurnFromTheStartIsNoBias() {
        let track = Trial(gyro()).run(for: 30) { Attitude(roll: 0, pitch: 0, yaw: -2 * degree * $0) }
        #expect(abs(track[30 * 60].x - 60) < 0.2)
    }

    /// Over each second, aiming by the real gyroscope agrees with aiming by the phone's own attitude.
    @Test(RealRecordings.arePresent, arguments: RealRecordings.names)
    func agreesWithTheAttitudeOfARealRecording(name: String) throws {
        let rows = try RealRecordings.rows(of: name)
        var (byRates, byAttitude) = (MotionInjector(settings: gyro()), MotionInjector(settings: gyro()))
        var (sum, seen, gap) = (SIMD3<Double>.zero, SIMD2<Int>.zero, SIMD2<Int>.zero)
        var (travel, error) = (0, 0)
        for (index, (before, row)) in zip(rows, rows.dropFirst()).enumerated() {
            sum += (SIMD3(before[12...14]) + SIMD3(row[12...14])) / 2 * (row[1] - before[1])
            let attitude = Attitude(roll: row[2], pitch: row[3], yaw: row[4])
            let expected = byAttitude.inject(attitude, at: row[1]).counts
            seen &+= expected
            gap &+= byRates.inject(attitude, turned: sum, at: row[1]).counts &- expected
            guard index % 100 == 99 else { continue }
            travel += abs(seen.x) + abs(seen.y)
            error += abs(gap.x) + abs(gap.y)
            (seen, gap) = (.zero, .zero)
        }
        print("\(name): \(error) counts of error in \(travel) of travel")
        #expect(travel > 5000)
        #expect(Double(error) < 0.05 * Double(travel))
    }
}

@Suite struct PointerTuningTests {
    @Test func twoCornersPutThePointerOnTheRealScreen() throws {
        let topLeft = Attitude(roll: 0, pitch: 15 * degree, yaw: -170 * degree)
        let bottomRight = Attitude(roll: 0, pitch: -5 * degree, yaw: 150 * degree)
        #expect(Calibration(topLeft: bottomRight, bottomRight: topLeft) == nil)
        let calibration = try #require(Calibration(topLeft: topLeft, bottomRight: bottomRight))
        #expect((calibration.width, calibration.height) == (40, 20))

        var player = Player(.pointer)
        player.hold()
        player.injector.adopt(calibration)
        (player.injector.settings.tuning.pointerWidth, player.injector.settings.tuning.pointerHeight) = (
            40, 20
        )
        #expect(player.hold(roll: 1, pitch: 10 * degree, yaw: 160 * degree) == .to(x: 49151, y: 16384))
    }

    @Test func aRegionKeepsItOnOneMonitor() {
        var player = Player(.pointer)
        (player.injector.settings.tuning.regionX, player.injector.settings.tuning.regionWidth) = (0.5, 0.5)
        player.hold()
        #expect(player.hold() == .to(x: 49151, y: 32768))
        #expect(player.hold(yaw: 1) == .to(x: 32802, y: 32768))
    }

    @Test func theFilterSteadiesRestMoreThanItDelaysMotion() {
        var filtered = MotionSettings(mode: .pointer)
        filtered.tuning.pointerFilter = true
        #expect(AimQuality(filtered).jitter < AimQuality(MotionSettings(mode: .pointer)).jitter / 4)
        #expect(AimQuality(filtered).lag(at: 30) < AimQuality(filtered).lag(at: 3) / 3)
    }
}
