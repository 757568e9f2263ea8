import Basics
import Measurement

extension Section {
    static let pageLoss = inBrowser("page-loss")
    static let reopen = inBrowser("reopen")

    /// Benchmarks/Browser does the work, since Playwright drives the browser.
    private static func inBrowser(_ name: String) -> Section {
        Section(name: name) { bench, _ in
            guard let browser = bench.plan.browser else {
                return bench.report.note("Not measured in a browser. 'make bench' does that, in a checkout.")
            }
            let file = bench.workspace.newPath("figures.json")
            let command =
                [browser, name, bench.plan.tiltwire, file] + (bench.plan.isQuick ? ["--quick"] : [])
            do {
                try Child(command, in: bench.workspace).finish(within: 900)
            } catch {
                // It needs namespaces, /dev/net/tun and Chromium, and the other parts are worth having without.
                return bench.report.note("The part '\(name)' is unmeasured. \(error)")
            }
            bench.report.figures += try JSON.decode(from: contents(of: file)) as [Figure]
        }
    }
}
