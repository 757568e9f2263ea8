import Basics
import Motion
import Profiles
import Sessions
import Wire

/// Sessions, and the devices that their reports would drive.
struct Game {
    private struct Key: Hashable {
        let code: KeyCode
        let device: Device
    }

    /// The built-in profiles, and one with what they lack: chords, and keys that several controls share.
    static let layouts = (Profile.builtIn + [sharedKeys]).map(\.layout)

    private static let sharedKeys = Profile(
        "shared",
        controls: zip(
            ClassicButton.allCases,
            [
                "KEY_LEFTCTRL+KEY_C", "KEY_LEFTCTRL", "KEY_C+BTN_LEFT+BTN_A", "touchpad", "dpad",
                "BTN_DPAD_UP", "stick:KEY_C,KEY_C,BTN_LEFT,BTN_TL2", "trigger:left", "stick:left", "clutch",
            ]
        ).map { Profile.Control("\($0.letter)", "", try! Action.read($1), Profile.Area(0, 0, 1, 1)) })

    var sessions: SessionTable
    private(set) var now: Seconds = 100
    private(set) var presses = 0
    private var down: Set<Key> = []
    private var axes: [UInt8: Gamepad.Axes] = [:]
    private var answers: [UInt8: Acknowledgement] = [:]

    init(_ layout: Layout) {
        sessions = SessionTable(
            layouts: Layouts(standard: layout), settings: MotionSettings(),
            allowing: [Network(Self.peer(0).address)], seed: 0)
        for id in 0..<3 { sessions.admit(DeviceSettings(id: id, name: "Phone")) }
    }

    static func peer(_ actor: UInt8) -> Endpoint {
        Endpoint(IPAddress(bits: actor < 250 ? 1 : 2), port: UInt16(actor))
    }

    /// Lets the step's time pass. The upper actions are what else can befall a player: false for those.
    mutating func begin(_ step: Script.Step) -> Bool {
        now += step.pause
        sessions.advance(to: now)
        let (layout, device) = (Self.layouts[wrapping: step.actor], Int(step.actor % 4))
        let mode = MotionMode.allCases[wrapping: step.actor / 4]
        switch step.action {
        case 248: sessions.layouts.standard = layout
        case 249: sessions.layouts.chosen[Int(step.actor / 64)] = layout
        case 250: sessions.settings = MotionSettings(mode: mode, sensitivity: Double(step.actor) / 255)
        case 251: sessions.admit(DeviceSettings(id: device, name: "Phone", mode: mode))
        case 252: sessions.dismiss(device: device)
        case 253: sessions.end(.connectionClosed) { $0.sender.endpoint == Self.peer(step.actor) }
        case 254: _ = try? sessions.mark(step.actor < 128 ? .topLeft : .bottomRight, for: device)
        case 255: sessions.expire(at: now)
        default: return true
        }
        return false
    }

    /// A frame with an odd action follows on from the host's last answer, as a real client's does.
    mutating func play(frame step: Script.Step) throws {
        try settle()
        var bytes = step.bytes
        if step.action % 2 == 1, let last = answers[step.actor] {
            bytes.overwrite(at: 8, with: last.session)
            bytes.overwrite(at: 12, with: last.sequence &+ 1)
            if step.action % 4 == 1 { bytes.overwrite(at: 16, with: last.revision) }
        }
        let sender = Sender(.dtls, from: Self.peer(step.actor), device: Int(step.actor % 4))
        let notices = sessions.notices.count
        let outcome = bytes.withUnsafeBytes { sessions.receive(frame: $0, from: sender, at: now) }
        if let answer = outcome.acknowledgement { answers[step.actor] = answer }
        let before = presses
        try settle()
        // An ending writes the presses that were still waiting.
        let hasEnded = sessions.notices.dropFirst(notices).contains { $0.ending != nil }
        try check(outcome.drop == nil || presses == before || hasEnded, "A dropped frame presses nothing")
    }

    /// Writes the reports that are due.
    mutating func settle() throws {
        for report in sessions.output.reports {
            switch report {
            case .key(let code, let isDown, let device):
                let key = Key(code: code, device: device)
                try check(isDown ? down.insert(key).inserted : down.remove(key) != nil, "\(code) alternates")
                presses += isDown ? 1 : 0
            case .axes(let gamepad, let from, let to):
                try check(axes.updateValue(to, forKey: gamepad) ?? .zero == from, "No axis report is skipped")
            case .movement(.to(let x, let y)):
                let screen = 0...MotionInjector.pointerMaximum
                try check(screen.contains(x) && screen.contains(y), "The pointer stays on the screen")
            case .movement, .scroll, .fineScroll:
                break
            }
        }
        sessions.output.clearReports()
        try check(sessions.all.count <= SessionTable.limit, "Sessions stay within their limit")
    }

    /// Everyone falls silent.
    mutating func finish() throws {
        sessions.expire(at: now + max(ClassicPacket.timeout, Frame.timeout))
        try settle()
        try check(sessions.all.isEmpty, "Silence ends every session")
        try check(down.isEmpty && sessions.output.heldKeys.isEmpty, "No key stays down: \(down)")
        try check(axes.values.allSatisfy { $0 == .zero }, "Every axis comes to rest")
        sessions.advance(to: now)
        try check(sessions.output.deadline == .infinity, "No timer is left")
        try check(!sessions.output.seats.contains(where: \.isTaken), "Every seat is given up")
    }
}
