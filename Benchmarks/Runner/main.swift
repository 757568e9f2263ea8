import Arguments

Usage(
    "tiltwire-bench", "Measure the time from a packet to its input event, and what else the host costs",
    options: Plan.options + Presentation.options,
    examples: [
        "tiltwire-bench --save run.json --svg run.svg", "tiltwire-bench --only latency --output fifo",
    ],
    subcommands: [showUsage, compareUsage, floorUsage]
) { invocation in
    let plan = try Plan(invocation)
    let presentation = try Presentation(invocation)
    try presentation.present(Bench(plan).run())
}.main()
