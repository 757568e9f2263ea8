import Basics
import CProbe
import Glibc
import Measurement
import Posix

extension Section {
    /// The Xbox pad takes the floor's place, so the ratios are to it.
    static let gamepads = Section(name: "gamepads", outputs: [.uinput]) { bench, output in
        guard access("/dev/uhid", R_OK | W_OK) == 0 else {
            return bench.report.note("Not measured, for lack of access to /dev/uhid: the DualSense.")
        }
        try Processors.pin(to: [bench.processors.main])
        let runs = try (0..<bench.plan.runs).map { _ in
            let pads = try [false, true].map { try TimedGamepad(isDualSense: $0, on: bench) }
            // A new gamepad takes a second to settle.
            sleep(for: 1.5)
            for pad in pads { try pad.rehearse() }
            for pad in pads { try pad.join() }
            var samples: [[Double]] = [[], []]
            let warmUp = min(bench.plan.samples / 5, 200)
            for round in 0..<warmUp + bench.plan.samples {
                for index in visitingOrder(round: round, contenders: 2) {
                    samples[index].append(try pads[index].time())
                }
            }
            return samples.map { Array($0.dropFirst(warmUp)) }
        }
        let entrants = [
            Entrant("xbox", "Xbox pad, to its event node"),
            Entrant("dualsense", "DualSense, to hidraw", targets: [.p50: Target(required: 1.3, goal: 1.1)]),
        ]
        bench.report.lineups.append(
            Lineup(
                id: "gamepads", title: "Frame to gamepad report, over DTLS", output: output.name,
                entrants: entrants, runs: runs))
    }
}

/// A host with one player, who turns the phone and pushes the left stick from side to side.
private final class TimedGamepad {
    private let isDualSense: Bool
    private let server: Server
    private let opener: () throws -> any Player
    private let stick: UInt8
    private var player: FramePlayer?
    private let node: Descriptor
    private var isLeft = false
    private var unread = [UInt8](repeating: 0, count: 4096)

    init(isDualSense: Bool, on bench: Bench) throws {
        struct Profile: Decodable {
            struct Control: Decodable { let action: String }
            let controls: [Control]
        }
        self.isDualSense = isDualSense
        server = try Server(
            .tiltwire("--profile", isDualSense ? "dualsense" : "gamepad"), on: bench, output: .uinput)
        let profile: Profile = try JSON.decode(from: Array(server.ask("call", "profile.get").utf8))
        stick = UInt8(profile.controls.firstIndex { $0.action == "stick:left" } ?? 0)
        let (folder, prefix) = isDualSense ? ("/dev", "hidraw") : ("/dev/input", "event")
        let known = Set(entries(of: folder))
        // Pairing opens a session for a moment, which makes the gamepad.
        opener = try Transport.dtls.prepare(server)
        let deadline = uptime() + Child.patience
        var found: Descriptor?
        while found == nil, uptime() < deadline {
            sleep(for: 0.05)
            let name = entries(of: folder).first { $0.hasPrefix(prefix) && !known.contains($0) }
            found = name.flatMap { try? Descriptor(path: "\(folder)/\($0)", flags: O_RDONLY) }
        }
        guard let found else { throw server.child.failure("made no gamepad that can be read in \(folder)") }
        node = found
    }

    func join() throws { player = try opener() as? FramePlayer }

    /// A host's first frame can take so long in a guest that the other's session would lapse.
    func rehearse() throws {
        try join()
        _ = try time()
        try player?.leave()
    }

    /// In microseconds.
    func time() throws -> Double {
        guard let player else { throw server.child.failure("has no player") }
        isLeft.toggle()
        let packet = try player.nextPacket(
            axes: [.init(control: stick, x: isLeft ? -32767 : 32767, y: 0)], held: [], edges: [])
        // hidraw holds 63 reports, and more keep coming.
        for _ in 0..<64 where node.wait(for: POLLIN, until: 0) {
            _ = Glibc.read(node.raw, &unread, unread.count)
        }
        let nanoseconds =
            isDualSense
            ? probe_time_report(player.socket.raw, packet, packet.count, node.raw, 2, isLeft ? 0 : 255)
            : probe_time_packet(player.socket.raw, packet, packet.count, node.raw)
        guard nanoseconds >= 0 else {
            throw server.child.failure("made no report of a frame: \(Errno(Int32(-nanoseconds)))")
        }
        return Double(nanoseconds) / 1000
    }
}
