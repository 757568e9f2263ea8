import Basics
import Testing
import Tinkerforge

/// A pulse of 1.5 s, given at 100 s.
private let pulsed = Cooldown(noted: 100, opens: 101.5, length: 1)

private func record(_ text: String) -> [UInt8] {
    Array((text + String(repeating: " ", count: 63 - text.count) + "\n").utf8)
}

@Test func aCooldownRunsUntilASecondAfterOpening() {
    #expect([100, 102.4995, 102.5, 999].map(pulsed.remainingMs) == [2500, 1, 0, 0])
}

/// Other versions of the program on the same machine read these bytes too.
@Test func theRecordKeepsItsFormat() {
    #expect(pulsed.record == record("100000 101500 1000"))
    #expect(Cooldown(record: pulsed.record, at: 100) == pulsed)
}

@Test func aNewRecordOrOneOfAnEarlierBootIsOver() {
    #expect(Cooldown(record: [], at: 50) == .over)
    #expect(Cooldown(record: pulsed.record, at: 50) == .over)
}

@Test(arguments: [
    "", "1 2", "1 2 3 4", "1 x 3", "-1 2 3", "1 2 3600001", "0 9223372036854775807 0", "1 nan 3",
])
func aDamagedRecordIsNoCooldown(text: String) {
    #expect(Cooldown(record: record(text), at: 100) == nil)
}

@Test func aTruncatedRecordIsDamaged() {
    #expect(Cooldown(record: Array(pulsed.record.prefix(17)), at: 100) == nil)
}

@Test func someoneElsesTimerStartsACooldown() {
    let running = ChannelReading(asked: 200, isClosed: true, timerMs: 3000)
    #expect(pulsed.updated(by: running, length: 2, now: 200).ends == 205)
    let ended = ChannelReading(asked: 204, isClosed: false, opened: 200)
    #expect(pulsed.updated(by: ended, length: 2, now: 204).ends == 202)
}

@Test func ourOwnTimerIsNoNews() {
    let running = ChannelReading(asked: 101, isClosed: true, timerMs: 510)
    #expect(pulsed.updated(by: running, length: 1, now: 101) == pulsed)
    let ended = ChannelReading(asked: 101.51, isClosed: false, opened: 101.51)
    #expect(pulsed.updated(by: ended, length: 1, now: 101.51) == pulsed)
}

@Test func anOpenChannelDoesNotCancelACommandThatMayStillArrive() {
    #expect(
        pulsed.updated(by: ChannelReading(asked: 100.1, isClosed: false), length: 0, now: 100.1) == pulsed)
}

@Test func aLongTimerThatWasCutShortStopsCountingUnlessTheReadingIsOlder() {
    let long = Cooldown(noted: 100, opens: 700, length: 1)
    #expect(long.updated(by: ChannelReading(asked: 110, isClosed: false), length: 0, now: 110).ends == 116)
    #expect(long.updated(by: ChannelReading(asked: 99, isClosed: false), length: 0, now: 110) == long)
}

@Test func openingEarlyKeepsTheLongerRest() {
    #expect(pulsed.opening(at: 101, length: 0, now: 101).ends == 102)
    #expect(pulsed.opening(at: 101, length: 9, now: 101).ends == 110)
    #expect(pulsed.opening(at: 200, length: 0, now: 200).ends == 200)
}
