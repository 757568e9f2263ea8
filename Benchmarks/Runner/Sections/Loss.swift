import Basics
import Measurement
import Posix

extension Section {
    /// The trials mostly wait, so they run at once, each as a process with a network of its own.
    static let loss = Section(name: "loss") { bench, _ in
        let paths = [LossTrial.classic, .websocket, .dtls]
        let trials =
            [0, 5, 30].flatMap { percent in paths.map { ($0, percent) } } + [(LossTrial.pairing, 30)]
        let running = try trials.map { trial, percent in
            let file = bench.workspace.newPath("trial.json")
            let command = [
                bench.plan.ownPath, "trial", trial.rawValue, "\(percent)", "--save", file, "--tiltwire",
                bench.plan.tiltwire,
            ]
            return (try Child(command + (bench.plan.isQuick ? ["--quick"] : []), in: bench.workspace), file)
        }
        for (child, file) in running {
            try child.finish()
            let outcome = try Report(savedAt: file)
            bench.report.figures += outcome.figures
            for note in outcome.notes { bench.report.note(note) }
        }
    }
}
