import Basics
import Connections
import Motion
import Profiles
import Seeded
import Sessions
import Wire

/// The real sender and the real sessions, with a seeded network and a simulated clock between them.
struct Simulation {
    struct Weather {
        var loss = 0.0
        var duplicates = 0.0
        /// Each copy takes up to this long, which reorders them.
        var jitter: Seconds = 0
        /// Each way.
        var delay: Seconds = 0.001
        /// The uplink carries one frame in this time, and queues the rest.
        var uplinkGap: Seconds = 0
    }

    private typealias Flight = (arrival: Seconds, isForHost: Bool, bytes: [UInt8])

    /// Counts per radian at the default sensitivity.
    static let gain = 2000.0

    var sender: FrameSender
    var weather: Weather
    var chance: Seeded
    /// How far the client's clock is ahead of the host's.
    var clientLead: Seconds = 0
    var hostTellsTime = true
    private(set) var sessions = Simulation.host(seed: 1)
    private(set) var now: Seconds = 100
    /// What the desktop got: keys as in `+KEY_A`, and horizontal steps.
    private(set) var keys: [String] = []
    private(set) var steps: [Int] = []
    private(set) var lastFrame = Frame()
    private var flights: [Flight] = []
    private var uplinkFreeAt: Seconds = 0

    /// The sequence numbers start near the point where they wrap.
    init(seed: Int = 0, _ weather: Weather = Weather()) {
        self.weather = weather
        chance = Seeded(seed)
        sender = FrameSender(client: 9, sequence: .max - UInt32(chance.below(100)))
    }

    static func connected(seed: Int = 0, _ weather: Weather = Weather()) -> Simulation {
        var simulation = Simulation(seed: seed, weather)
        simulation.turn(to: 0)
        simulation.run(for: 10, until: \.sender.isSettled)
        return simulation
    }

    static func key(_ control: Int, isDown: Bool) -> String {
        (isDown ? "+" : "-") + actions[control]
    }

    var travel: Int { steps.reduce(0, +) }
    var endings: [SessionTable.Ending] { sessions.notices.compactMap(\.ending) }

    /// Points this many counts to the right.
    mutating func turn(to counts: Int) {
        sender.move(SensorReading(Attitude(roll: 0, pitch: 0, yaw: -Double(counts) / Self.gain), at: now))
        transmit()
    }

    mutating func set(_ control: Int, isDown: Bool) {
        sender.set(UInt8(control), isDown: isDown)
        transmit()
    }

    mutating func tap(_ control: Int) {
        set(control, isDown: true)
        set(control, isDown: false)
    }

    mutating func leave() {
        sender.leave(at: now + clientLead)
        run(for: 10, until: \.sender.hasLeft)
    }

    mutating func restartHost() { sessions = Self.host(seed: 1000) }

    mutating func sleepClient(for span: Seconds) { (now, clientLead) = (now + span, clientLead - span) }

    mutating func run(for span: Seconds, until isDone: (Simulation) -> Bool = { _ in false }) {
        let end = now + span
        transmit()
        while now < end, !isDone(self) {
            // Rounding must not leave the client just short of its deadline for ever.
            let arrival = flights.last?.arrival ?? .infinity
            now = max(now.nextUp, min(end, sender.deadline - clientLead, arrival, sessions.output.deadline))
            sessions.advance(to: now)
            sessions.expire(at: now)
            while let flight = flights.last, flight.arrival <= now { land(flights.removeLast()) }
            collectReports()
            transmit()
        }
    }

    private static let actions = [
        "BTN_LEFT", "BTN_RIGHT", "KEY_LEFT", "KEY_RIGHT", "KEY_DOWN", "KEY_UP", "KEY_I", "KEY_J",
        "KEY_A", "KEY_B", "KEY_C", "KEY_D", "KEY_E", "KEY_F", "KEY_G", "KEY_H",
    ]
    private static let client = Sender(.dtls, from: Endpoint(.any, port: 1), device: 1)

    private static func host(seed: UInt32) -> SessionTable {
        var sessions = SessionTable(
            layouts: Layouts(standard: Profile.classic.layout), settings: MotionSettings(mode: .aim),
            allowing: [], seed: seed)
        sessions.admit(DeviceSettings(id: 1, name: "Client"))
        return sessions
    }

    private mutating func transmit() {
        if let frame = sender.nextFrame(at: now + clientLead) { launch(frame, isForHost: true) }
    }

    private mutating func launch(_ bytes: [UInt8], isForHost: Bool) {
        guard !chance.chance(weather.loss) else { return }
        if isForHost { uplinkFreeAt = max(uplinkFreeAt, now) + weather.uplinkGap }
        for _ in 0..<(chance.chance(weather.duplicates) ? 2 : 1) {
            let arrival = (isForHost ? uplinkFreeAt : now) + weather.delay + chance.number(0...weather.jitter)
            // The next to arrive is last.
            let place = flights.firstIndex { $0.arrival <= arrival } ?? flights.count
            flights.insert((arrival, isForHost, bytes), at: place)
        }
    }

    private mutating func land(_ flight: Flight) {
        flight.bytes.withUnsafeBytes { bytes in
            guard flight.isForHost else {
                if let answer = try? Acknowledgement(decoding: bytes) {
                    sender.receive(answer, at: now + clientLead)
                }
                return
            }
            if let received = try? ReceivedFrame(decoding: bytes) { lastFrame = received.frame }
            let outcome = sessions.receive(frame: bytes, from: Self.client, at: now)
            guard !outcome.isOptional, var answer = outcome.acknowledgement else { return }
            var reply = [UInt8](repeating: 0, count: Acknowledgement.size)
            if hostTellsTime { answer.time = HostTime(seconds: now) }
            let size = reply.withUnsafeMutableBytes(answer.encode(into:))
            launch(Array(reply[..<size]), isForHost: false)
        }
    }

    private mutating func collectReports() {
        for report in sessions.output.reports {
            if case .key(let key, let isDown, _) = report { keys.append("\(isDown ? "+" : "-")\(key)") }
            if case .movement(.by(let dx, _)) = report { steps.append(Int(dx)) }
        }
        sessions.output.clearReports()
    }
}
