import Basics
import Motion
import Posix
import Recording
import Wire

/// A way to a host that a recording can be played over.
protocol PlaybackLink: AnyObject {
    var hostName: String { get }
    /// Opens a session whose centre is `attitude`.
    func connect(facing attitude: Attitude, interruptions: Interruptions) throws
    func send(_ attitude: Attitude, at time: Seconds) throws
    func send(_ button: ClassicButton, isDown: Bool) throws
    /// Keeps the session alive until the deadline, an `uptime()`.
    func wait(until deadline: Seconds) throws
    /// Returns once the host has taken all that was sent.
    func flush() throws
    func sayGoodbye()
}

/// Thrown by a link whose wait was ended by a signal.
struct Interrupted: Error {}

func play(_ recording: Recording, speed: Double, over link: some PlaybackLink) throws {
    let interruptions = try Interruptions()
    let summary = "\(recording.samples.count) rows (\((recording.duration / speed).fixed(1)) s)"
    do {
        defer { link.sayGoodbye() }
        try link.connect(facing: recording.samples[0].attitude, interruptions: interruptions)
        Console.messages.print("Playing \(summary) to \(link.hostName).")
        try send(recording, speed: speed, over: link)
    } catch is Interrupted {
        Console.messages.print("Interrupted; said goodbye to the host.")
        interruptions.exit()
    }
    Console.output.print("Played \(summary).")
}

private func send(_ recording: Recording, speed: Double, over link: some PlaybackLink) throws {
    var progress = Progress(rows: recording.samples.count, duration: recording.duration / speed)
    defer { progress.erase() }
    var held = ButtonSet()
    let start = uptime()
    for (row, sample) in recording.samples.enumerated() {
        let due = start + sample.time / speed
        repeat {
            progress.show(row: row, elapsed: uptime() - start)
            try link.wait(until: min(due, uptime() + Progress.interval))
        } while uptime() < due
        // Motion goes first, so that a click lands where its row points.
        try link.send(sample.attitude, at: sample.time)
        for change in sample.held.changes(since: held) { try link.send(change.button, isDown: change.isDown) }
        held = sample.held
    }
    for change in ButtonSet().changes(since: held) { try link.send(change.button, isDown: false) }
    try link.flush()
}
