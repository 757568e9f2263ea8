/// Contenders that were timed in turn. The first is the floor.
package struct Lineup: Codable, Equatable, Sendable {
    package var id: String
    package var title: String
    /// `FIFO` or `uinput`.
    package var output: String
    package var emulated = false
    package var runs: Int
    /// Per contender, in the shortest run.
    package var samples: Int
    package var contenders: [Timing]

    /// `runs[run][contender]` holds that contender's samples, in microseconds.
    package init(id: String, title: String, output: String, entrants: [Entrant], runs: [[[Double]]]) {
        self.id = id
        self.title = title
        self.output = output
        self.runs = runs.count
        samples = runs.map { $0[0].count }.min() ?? 0
        let distributions = runs.map { $0.map(Distribution.init) }
        contenders = entrants.enumerated().map { index, entrant in
            Timing(entrant, runs: distributions.map { $0[index] }, floor: distributions.map { $0[0] })
        }
    }

    var heading: String { "\(title), \(output)\(emulated ? " in an emulated guest" : "")" }
}

/// What a contender is called, and the ratios to the floor that it is held to.
package struct Entrant: Sendable {
    package let id: String
    package let name: String
    let targets: [String: Target]

    package init(_ id: String, _ name: String, targets: [Percentile: Target] = [:]) {
        self.id = id
        self.name = name
        self.targets = Dictionary(uniqueKeysWithValues: targets.map { ($0.rawValue, $1) })
    }
}

package enum Percentile: String, CaseIterable, Sendable {
    case p50
    case p99
    case p999 = "p99.9"
}

package struct Percentiles: Codable, Equatable, Sendable {
    package var p50: Double
    package var p99: Double
    package var p999: Double

    init(_ value: (Double) -> Double) { (p50, p99, p999) = (value(50), value(99), value(99.9)) }

    subscript(percentile: Percentile) -> Double {
        switch percentile {
        case .p50: p50
        case .p99: p99
        case .p999: p999
        }
    }
}

/// One contender's results. Each number is the median over the runs.
package struct Timing: Codable, Equatable, Sendable {
    package struct Point: Codable, Equatable, Sendable {
        package var percentile: Double
        package var microseconds: Double
    }

    static let plotted = [1, 2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 98, 99, 99.5, 99.8, 99.9]

    package var id: String
    package var name: String
    package var microseconds: Percentiles
    /// Taken against the floor of the same run, so that a slow spell of the machine cancels out.
    package var ratio: Percentiles
    /// The p50 ratio of each run, which shows how well the result repeats.
    package var runRatios: [Double]
    package var distribution: [Point]
    /// For ratios, by the percentile's name.
    package var targets: [String: Target]

    init(_ entrant: Entrant, runs: [Distribution], floor: [Distribution]) {
        func time(at percentile: Double) -> Double { Distribution(runs.map { $0[percentile] }).median }
        func ratios(at percentile: Double) -> [Double] {
            zip(runs, floor).map { $0[percentile] / $1[percentile] }
        }
        id = entrant.id
        name = entrant.name
        targets = entrant.targets
        microseconds = Percentiles(time)
        ratio = Percentiles { Distribution(ratios(at: $0)).median }
        runRatios = ratios(at: 50)
        distribution = Self.plotted.map { Point(percentile: $0, microseconds: time(at: $0)) }
    }

    var checks: [Check] {
        Percentile.allCases.compactMap { percentile in
            targets[percentile.rawValue].map {
                Check(name: "\(name), \(percentile.rawValue)", value: ratio[percentile], target: $0)
            }
        }
    }
}
