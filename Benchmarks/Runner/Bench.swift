import Basics
import Measurement
import Posix

/// Carries out a plan, and holds what its sections share.
final class Bench {
    let plan: Plan
    let workspace: Workspace
    let processors: Processors
    var report: Report

    init(_ plan: Plan) throws {
        self.plan = plan
        workspace = try Workspace()
        processors = try Processors()
        report = try Report(here: Child([plan.tiltwire, "--version"], in: workspace).finish().trimmed)
        report.quick = plan.isShort
    }

    func run() throws -> Report {
        for output in plan.output.map({ [$0] }) ?? Output.allCases {
            let sections = plan.sections.filter { $0.outputs.contains(output) }
            if sections.isEmpty { continue }
            if output == .uinput, let obstacle = EventNodes.obstacle {
                if let guest = plan.guest {
                    try measure(sections, through: guest)
                } else if plan.output == .uinput {
                    throw Failure(.failed, obstacle)
                } else {
                    report.note("Not measured on uinput. \(obstacle)")
                }
                continue
            }
            for section in sections {
                Console.messages.print("Measuring \(section.name) (\(output.name))")
                try section.measure(self, output)
                try Processors.pin(to: processors.all)
            }
        }
        return report
    }

    private func measure(_ sections: [Section], through guest: String) throws {
        let names = sections.map(\.name).joined(separator: ",")
        Console.messages.print("Measuring \(names) (uinput) in a guest, which is slow")
        // The guest can write only to the folder that it starts in.
        let saved = workspace.newPath("guest.json")
        let (samples, runs) = (min(plan.samples, 500), min(plan.runs, 3))
        let command = [
            guest, plan.ownPath, "--tiltwire", plan.tiltwire, "--output", "uinput", "--only", names,
            "--samples", "\(samples)", "--runs", "\(runs)", "--save", saved,
        ]
        let limit = 600 + Seconds(samples * runs) / 20
        try Child(command, in: workspace, variables: ["IN_VM_TIMEOUT": limit.fixed(0)]).finish(
            within: 2 * limit)
        report.add(
            emulated: try Report(savedAt: saved),
            encrypted: [Transport.webSocket.id, Transport.dtls.id, Transport.channel.id])
    }
}
