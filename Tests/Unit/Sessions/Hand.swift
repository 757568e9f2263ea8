import Foundation
import Motion
import Seeded
import Sessions
import Wire

/// A phone in a hand, which sends 50 samples a second, and what the desktop and its gamepad make of them.
struct Hand {
    enum Sensors: CaseIterable {
        case all, orientation, gyroscopeAndAccelerometer, gyroscope, accelerometer
    }

    var table: Table
    var phone: Phone
    /// The gyroscope's error, in degrees a second.
    var bias = 0.0
    /// Besides gravity, in g.
    var force = SIMD3<Double>.zero
    var held: [UInt8] = []
    var axes: [Frame.Axis] = []
    private(set) var attitude: Attitude
    /// In pixels of a 1920 by 1080 screen, from its middle.
    private(set) var cursor = SIMD2<Double>.zero
    private(set) var reports: [Report] = []
    /// Where the cursor was at each key's edge.
    private(set) var edges: [SIMD2<Double>] = []
    private let sensors: Sensors
    private let transport: Transport
    private var sum = SIMD3<Double>.zero
    private var random = Seeded(1)

    init(
        _ profile: Profile, mode: MotionMode? = nil, sensitivity: Double? = nil, sensors: Sensors = .all,
        over transport: Transport = .websocket, at attitude: Attitude = pose()
    ) {
        var unused = Table()
        (table, phone) = (Table(profile: profile), Phone(joining: &unused))
        (self.sensors, self.transport, self.attitude) = (sensors, transport, attitude)
        table.sessions.admit(DeviceSettings(id: 1, name: "Phone", mode: mode, sensitivity: sensitivity))
        phone.frame.session = 0
        stay(for: 0.2)
    }

    /// The left stick and the right, each axis within ±1.
    var sticks: SIMD4<Double> { SIMD4(table.sessions.output.seats[0].gamepad.axes.lowHalf) / 32767 }

    mutating func sample(_ next: Attitude, edges: [Frame.Edge] = []) {
        let noise = SIMD3((0..<3).map { _ in bias * random.number(0.8...1.2) * degree })
        let rates = next.rotation(since: attitude) / 0.02 + noise
        (attitude, sum) = (next, sum + rates * 0.02)
        phone.frame.attitude = [.all, .orientation].contains(sensors) ? next.quaternion : nil
        phone.frame.gyro =
            [.orientation, .accelerometer].contains(sensors) ? nil : Frame.Gyro(rates: SIMD3(rates), sum: sum)
        phone.frame.acceleration =
            [.orientation, .gyroscope].contains(sensors) ? nil : SIMD3(next.up + force)
        phone.frame.sequence += 1
        phone.frame.sensorTime += 20_000
        let outcome = table.send(
            frame: phone.frame.bytes(axes: axes, held: held, edges: edges), over: transport)
        phone.frame.session = outcome.acknowledgement?.session ?? 0
        phone.frame.firstEdge += UInt32(edges.count)
        wait(0.02)
    }

    mutating func wait(_ time: Double) {
        table.wait(time)
        for report in table.reports() {
            reports.append(report)
            switch report {
            case .movement(.by(let dx, let dy)): cursor += SIMD2(Double(dx), Double(dy))
            case .movement(.to(let x, let y)):
                cursor = (SIMD2(Double(x), Double(y)) / 65535 - 0.5) * [1920, 1080]
            case .key: edges.append(cursor)
            default: break
            }
        }
    }

    /// The path's argument runs up to 1.
    mutating func move(for time: Double, along path: (Double) -> Attitude) {
        let count = Int((time / 0.02).rounded())
        for step in 1...count { sample(path(Double(step) / Double(count))) }
    }

    /// Rightward and upward, in degrees.
    mutating func turn(right: Double = 0, up: Double = 0, in time: Double) {
        let from = attitude
        move(for: time) {
            Attitude(
                roll: from.roll, pitch: from.pitch + up * degree * $0, yaw: from.yaw - right * degree * $0)
        }
    }

    mutating func stay(for time: Double) { turn(in: time) }

    mutating func tremble(for time: Double) {
        let from = attitude
        move(for: time) {
            Attitude(
                roll: from.roll, pitch: from.pitch, yaw: from.yaw + 0.2 * degree * sin(10 * .pi * time * $0))
        }
    }

    mutating func set(_ control: UInt8, down: Bool, at next: Attitude? = nil) {
        held = down ? held + [control] : held.filter { $0 != control }
        sample(next ?? attitude, edges: [Frame.Edge(control: control, isDown: down)])
    }

    mutating func recentre() {
        phone.frame.recentreCount += 1
        stay(for: 0.1)
    }

    /// The reports that come of it.
    mutating func watch(_ deed: (inout Hand) -> Void) -> [Report] {
        reports = []
        deed(&self)
        return reports
    }
}

/// In degrees.
func pose(roll: Double = 0, pitch: Double = 0, yaw: Double = 0) -> Attitude {
    Attitude(roll: roll * degree, pitch: pitch * degree, yaw: yaw * degree)
}

func tuned(_ actions: String..., change: (inout Tuning) -> Void = { _ in }) -> Profile {
    var made = profile()
    made.controls = actions.enumerated().map { index, action in
        Profile.Control("c\(index)", "", try! Action.read(action), Profile.Area(index, 0, 1, 1))
    }
    change(&made.tuning)
    return made
}

func isNear(_ value: SIMD2<Double>, _ wanted: SIMD2<Double>, within limit: Double = 1) -> Bool {
    max(abs(value.x - wanted.x), abs(value.y - wanted.y)) <= limit
}
