import Basics
import Glibc
import Measurement
import Posix

extension Section {
    static let throughput = Section(name: "throughput") { bench, _ in
        guard let other = bench.secondProcessor(for: "packets per second") else { return }
        try Processors.pin(to: [other])
        let isQuick = bench.plan.isQuick
        for contender in [Contender.floor, .classic] {
            var flood = Flood(server: try Server(contender.program, on: bench), span: isQuick ? 0.05 : 0.5)
            let rate = try highestRate(from: 1000, upTo: 4_096_000, precision: isQuick ? 1 : 0.05) { rate in
                // One hiccup of the machine overflows a socket's buffer, so a rate gets three tries.
                try (0..<3).contains { _ in try flood.holds(rate, through: contender.transport) }
            }
            let name = contender.entrant.name
            bench.report.figures.append(
                Figure(
                    "throughput.\(contender.entrant.id)", "\(name): held without loss", rate,
                    unit: "packets/s"))
            if flood.wasLimitedBySender {
                bench.report.note("\(name) may hold more packets a second: the probe could send no faster.")
            }
        }
    }
}

/// Sends at a steady rate without waiting for events, and counts the reports that come out.
private struct Flood {
    let server: Server
    let span: Seconds
    /// Whether the latest try that failed lost nothing, and only fell behind its pace.
    private(set) var wasLimitedBySender = false

    init(server: Server, span: Seconds) {
        self.server = server
        self.span = span
    }

    mutating func holds(_ rate: Double, through transport: Transport) throws -> Bool {
        let player = try transport.prepare(server)()
        let count = Int(rate * span)
        var reports = 0
        let start = uptime()
        for index in 0..<count {
            while uptime() < start + Double(index) / rate {}
            try player.socket.write(player.nextPacket())
            if index.isMultiple(of: 64) { reports += try server.drain() }
        }
        let keptPace = uptime() - start <= span * 1.01
        while reports < count, server.events.wait(for: POLLIN, until: uptime() + 0.2) {
            reports += try server.drain()
        }
        try player.leave()
        if reports == count, keptPace { return true }
        wasLimitedBySender = reports == count
        return false
    }
}
