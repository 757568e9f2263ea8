import Basics
import Motion
import Profiles
import Sessions
import Wire

/// A profile from its controls' fields, with the ids A, B and so on.
func profile(fields controls: [String], motion: String = "") throws -> Profile {
    let written = zip(ClassicButton.allCases, controls).map {
        #"{"id": "\#($0.letter)", "label": "", \#($1)}"#
    }
    let file =
        #"{"version": 2, "name": "test", "motion": {\#(motion)}, "controls": [\#(written.joined(separator: ","))]}"#
    return try Profile(file: Array(file.utf8))
}

/// A page with fingers on it. It dates its frames, repeats its edges, and sends a frame every 20 ms.
struct Thumbs {
    var table: Table
    var frame = Frame()
    /// While it is set, frames are lost.
    var isCut = false
    private(set) var answer: Acknowledgement?
    private var held: [UInt8] = []
    private var edges: [Frame.Edge] = []
    private var axes: [UInt8: Frame.Axis] = [:]

    init(_ controls: String..., mode: MotionMode = .off) throws {
        self.init(try profile(fields: controls), mode: mode)
    }

    init(_ profile: Profile, mode: MotionMode = .off) {
        table = Table(mode: mode, profile: profile)
        frame.attitude = [1, 0, 0, 0]
        join()
    }

    /// Asks for a new session, with the fingers where they are.
    mutating func join() {
        (frame.session, frame.firstEdge, edges) = (0, 0, [])
        frame.revision = table.sessions.layouts.standard.revision
        send()
        frame.session = answer?.session ?? 0
        send()
    }

    mutating func send() {
        frame.sequence += 1
        (frame.date, frame.sensorTime) = (HostTime(seconds: table.now), UInt64(table.now * 1e6))
        guard !isCut else { return }
        let bytes = frame.bytes(axes: Array(axes.values), held: held, edges: edges)
        answer = table.send(frame: bytes).acknowledgement
        guard answer?.status == .live else { return }
        frame.firstEdge += UInt32(edges.count)
        edges = []
    }

    mutating func set(_ control: UInt8, down: Bool) {
        guard held.contains(control) != down else { return }
        held = down ? held + [control] : held.filter { $0 != control }
        edges.append(Frame.Edge(control: control, isDown: down))
        send()
    }

    /// Holds the control for a time, and then waits.
    mutating func press(_ control: UInt8, for time: Seconds = 0.06, then pause: Seconds = 0.06) {
        set(control, down: true)
        wait(time)
        set(control, down: false)
        wait(pause)
    }

    mutating func push(_ control: UInt8, _ x: Double, _ y: Double) {
        axes[control] = Frame.Axis(control: control, x: Int16(x * 32767), y: Int16(y * 32767))
        send()
    }

    mutating func wait(_ time: Seconds) {
        for _ in 0..<Int((time / 0.02).rounded()) {
            table.wait(0.02)
            send()
        }
    }

    mutating func keys() -> String { table.keys() }

    /// The mouse's steps since the last look.
    mutating func steps() -> [SIMD2<Int32>] {
        table.reports().compactMap {
            if case .movement(.by(let dx, let dy)) = $0 { SIMD2(dx, dy) } else { nil }
        }
    }

    mutating func travel() -> SIMD2<Int32> { steps().reduce(.zero, &+) }

    var commands: [String] { table.sessions.output.commandPresses.map(\.command) }
}
