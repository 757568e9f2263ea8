import Basics
import Glibc

extension Report {
    /// A panel for each lineup, showing what share of each contender's packets was through by a given time.
    package var svg: String {
        let height = Panel.height * Double(lineups.count) + 64
        let panels = lineups.enumerated().map { index, lineup in
            "<g transform='translate(0 \((Panel.height * Double(index)).brief))'>\n\(Panel(lineup).svg)\n</g>"
        }
        return """
            <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 \(Panel.width.brief) \(height.brief)' \
            width='\(Panel.width.brief)' font-family='sans-serif' font-size='12' fill='#333'>
            <title>Packet-to-event latency</title>
            <rect width='100%' height='100%' fill='#fff'/>
            \(panels.joined(separator: "\n"))
            \(label(origin, x: 20, y: height - 36, "font-size='11'"))
            \(label(caveat, x: 20, y: height - 18, "font-size='11'"))
            </svg>

            """
    }
}

/// Time is logarithmic and the share is on a logit scale, so the median and the tail both get room.
private struct Panel {
    static let width = 900.0
    static let height = 290.0
    /// Grey for the floor, then colours that stay apart under colour blindness.
    private static let colours = ["#666", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
    private static let steps = (-1...7).flatMap { power in [1, 2, 5].map { $0 * pow(10, Double(power)) } }

    private let left = 70.0
    private let right = 630.0
    private let top = 48.0
    private let bottom = 244.0
    private let lineup: Lineup
    private let shortest: Double
    private let longest: Double

    init(_ lineup: Lineup) {
        self.lineup = lineup
        let times = lineup.contenders.flatMap { $0.distribution.map(\.microseconds) }
        let start = Self.steps.dropLast().last { $0 <= times.min() ?? 0 } ?? Self.steps[0]
        shortest = start
        longest =
            Self.steps.first { $0 > start && $0 >= times.max() ?? 0 } ?? Self.steps[Self.steps.count - 1]
    }

    var svg: String {
        let heading = label(lineup.heading, x: 20, y: 30, "font-size='15' font-weight='bold'")
        return ([heading] + grid + lineup.contenders.enumerated().flatMap(curve)).joined(separator: "\n")
    }

    private var grid: [String] {
        let shares = [1, 10, 50, 90, 99, 99.9].flatMap { share in
            [
                line([(left, y(share)), (right, y(share))], "stroke='#ddd'"),
                label("\(share.brief)%", x: left - 8, y: y(share) + 4, "text-anchor='end'"),
            ]
        }
        let times = Self.steps.filter { (shortest...longest).contains($0) }.flatMap { time in
            [
                line([(x(time), top), (x(time), bottom)], "stroke='#ddd'"),
                label(time.brief, x: x(time), y: bottom + 17, "text-anchor='middle'"),
            ]
        }
        let caption = "Share of packets through within this many microseconds"
        return shares + times + [
            label(caption, x: (left + right) / 2, y: bottom + 35, "text-anchor='middle'")
        ]
    }

    private func curve(_ index: Int, _ timing: Timing) -> [String] {
        let stroke = "stroke='\(Self.colours[index % Self.colours.count])' stroke-width='2'"
        let row = top + 6 + 36 * Double(index)
        let median = "p50 \(timing.microseconds.p50.fixed(1)) µs, \(timing.ratio.p50.times)"
        return [
            line(timing.distribution.map { (x($0.microseconds), y($0.percentile)) }, stroke),
            line([(right + 22, row), (right + 42, row)], stroke),
            label(timing.name, x: right + 50, y: row + 4),
            label(median, x: right + 50, y: row + 19, "fill='#666' font-size='11'"),
        ]
    }

    private func x(_ time: Double) -> Double {
        left + (right - left) * log(time / shortest) / log(longest / shortest)
    }

    private func y(_ percentile: Double) -> Double {
        func logit(_ percent: Double) -> Double { log(percent / (100 - percent)) }
        return bottom + (top - bottom) * (logit(percentile) - logit(1)) / (logit(99.9) - logit(1))
    }
}

private func line(_ points: [(Double, Double)], _ style: String) -> String {
    let list = points.map { "\($0.fixed(1)),\($1.fixed(1))" }.joined(separator: " ")
    return "<polyline points='\(list)' fill='none' \(style)/>"
}

private func label(_ text: String, x: Double, y: Double, _ style: String = "") -> String {
    let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;"]
    let escaped = text.printable.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
    return "<text x='\(x.fixed(1))' y='\(y.fixed(1))' \(style)>\(escaped)</text>"
}
