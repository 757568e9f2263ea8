import Arguments
import Basics
import Connections
import Measurement
import Posix
import Store

/// Measures the round trip to a host that someone else runs, over whatever network lies between.
struct RoundTripTrial {
    static let option = Option(
        "--link", "LINK", help: "Instead, time round trips to the host of this link from 'tiltwire pair'")

    private let link: PairingLink
    private let samples: Int
    private let runs: Int
    private let isShort: Bool

    /// Nil without `--link`.
    init?(_ invocation: Invocation) throws {
        guard let text = invocation.text(Self.option.name) else { return nil }
        if let misfit = ["--only", "--output", "--tiltwire"].first(where: invocation.has) {
            throw Failure(.badArguments, "--link measures a host that is already running. Drop \(misfit).")
        }
        link = try PairingLink(text)
        (samples, runs, isShort) = try Plan.size(invocation, usualSamples: 500)
    }

    func run() throws -> Report {
        var report = try Report(here: "tiltwire-bench \(Product.version)")
        report.quick = isShort
        let database = try Database(in: .current)
        let route = Route(
            to: try link.host.resolve(before: uptime() + 3), named: "\(link.host)", link: link,
            known: try database.knownHosts())
        let acceptance = try route.obtainKey()
        try route.remember(acceptance, in: database)
        Console.messages.print("Measuring round trips to \(acceptance.host), whose cursor will tremble")

        let session = try RoundTripSession(DTLSConnection(acceptance, patience: 5))
        let series = try (0..<runs).map { _ in try session.measure(frames: 2 * samples) }
        session.leave()

        let answered = series.map { run in
            [0, 1].map { kind in stride(from: kind, to: run.count, by: 2).compactMap { run[$0] } }
        }
        guard !answered.joined().contains(where: \.isEmpty) else { throw RoundTripSession.silence }
        let entrants = [
            Entrant("still", "A frame that moves nothing"), Entrant("moving", "A frame that moves"),
        ]
        report.remoteHost = "\(acceptance.host)"
        report.lineups = [
            Lineup(
                id: "link", title: "Round trip to the acknowledged event", output: "DTLS", entrants: entrants,
                runs: answered)
        ]
        let all = Array(series.joined())
        let times = all.compactMap(\.self)
        report.figures = [
            Figure("link.jitter", "Jitter, from one round trip to the next", jitter(of: times), unit: "µs"),
            Figure(
                "link.loss", "Frames left unanswered, of \(all.count)",
                100 * Double(all.count - times.count) / Double(all.count), unit: "%"),
        ]
        return report
    }
}
