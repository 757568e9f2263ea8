import Basics
import CProbe
import Glibc
import Measurement
import Posix

private let burstSize = 200

extension Section {
    /// Only rounds that begin during a burst are taken, so bursts follow each other until there are enough.
    static let handshakes = Section(name: "handshakes") { bench, output in
        guard let other = bench.secondProcessor(for: "latency during handshakes") else { return }
        var completed: [Int] = []
        var longestWaits: [Double] = []
        let contender = Contender.webSocket(named: "Tiltwire, WebSocket in a burst")
        let title = "While \(burstSize) TLS handshakes arrive"
        try bench.timeInTurn("handshakes", title, [contender], output: output) { run in
            let port = try Invitation(from: run.servers[1]).port
            repeat {
                let burst = try startBurst(at: port, on: other)
                var outcome: Result<Int, Errno>?
                while outcome == nil {
                    try run.round()
                    outcome = burst.update { $0 }
                }
                completed.append(try outcome?.get() ?? 0)
            } while run.samples[1].count < bench.plan.samples / 5
            longestWaits.append(run.samples[1].max() ?? 0)
        }
        bench.report.figures += [
            Figure(
                "handshakes.completed", "Handshakes completed, in the worst burst of \(burstSize)",
                Double(completed.min() ?? 0)),
            Figure(
                "handshakes.longest", "Slowest frame during handshakes",
                Distribution(longestWaits).median / 1000,
                unit: "ms"),
        ]
    }
}

/// Each connection has a source address of its own, because the host limits connections per peer.
private func startBurst(at port: UInt16, on processor: Int32) throws -> Monitor<Result<Int, Errno>?> {
    let outcome = Monitor<Result<Int, Errno>?>(nil)
    try spawnThread(named: "handshakes") {
        let result = Result { () throws(Errno) in
            try Processors.pin(to: [processor])
            let sockets = try (1...burstSize).map { offset throws(Errno) in
                try Descriptor(
                    SOCK_STREAM, to: port, from: IPAddress(bits: IPAddress.loopback.bits + UInt128(offset)))
            }
            return withExtendedLifetime(sockets) {
                Int(tls_shake_hands(sockets.map(\.raw), Int32(sockets.count)))
            }
        }
        outcome.update { $0 = result }
    }
    return outcome
}
