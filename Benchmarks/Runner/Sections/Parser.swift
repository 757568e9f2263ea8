import Basics
import Measurement
import Motion
import Posix
import Wire

extension Section {
    static let parser = Section(name: "parser") { bench, _ in
        try Processors.pin(to: [bench.processors.main])
        try bench.timeAlone("parser.classic", "Decoding a classic packet", on: ClassicPlayer.packets) {
            bytes in
            bytes.withUnsafeBytes { (try? ClassicPacket(decoding: $0)) != nil }
        }
        for mode in MotionMode.allCases where mode != .off {
            var injector = MotionInjector(settings: MotionSettings(mode: mode))
            var time = 0.0
            _ = injector.inject(Attitude.sweep[1], at: time)
            try bench.timeAlone("injector.\(mode)", "MotionInjector, \(mode) mode", on: Attitude.sweep) {
                time += 0.02
                return injector.inject($0, at: time) != nil
            }
        }
    }
}

extension Bench {
    /// `work` says whether it had a result, which also keeps the optimiser from dropping it.
    fileprivate func timeAlone<Input>(
        _ id: String, _ name: String, on inputs: [Input], _ work: (Input) -> Bool
    ) throws {
        let passes = plan.isQuick ? 10 : 4000
        let runs = try (0..<plan.runs).map { _ in
            let start = uptime()
            for _ in 0..<passes where !inputs.allSatisfy(work) {
                throw Failure(.failed, "\(name) had no result.")
            }
            return (uptime() - start) / Double(passes * inputs.count) * 1e9
        }
        report.figures.append(Figure(id, name, Distribution(runs).median, unit: "ns"))
    }
}
