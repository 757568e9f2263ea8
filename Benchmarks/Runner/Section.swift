/// A part of the benchmark. To add one, write it in Sections and list it here.
struct Section: Sendable {
    static let all: [Section] = [
        .latency, .busyPoll, .normalPriority, .across, .busy, .handshakes, .throughput, .parser, .counts,
        .memory, .idle, .loss, .pageLoss, .reopen, .scale, .pages, .profileSwitch, .aim, .gamepads,
    ]
    static let names = all.map(\.name).joined(separator: ", ")

    /// As `--only` takes it.
    let name: String
    var outputs: [Output] = [.fifo]
    /// Adds its lineups, figures and notes to the bench's report.
    let measure: @Sendable (Bench, Output) throws -> Void
}
