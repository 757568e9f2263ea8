import Arguments

Subcommand(
    "tiltwire-bench", "Measure the time from a packet to its input event, and what else the host costs",
    options: Plan.options + [RoundTripTrial.option] + Presentation.options,
    examples: [
        "tiltwire-bench --save run.json --svg run.svg", "tiltwire-bench --only latency --output fifo",
        "tiltwire-bench --link 'https://192.168.1.20:26780/#SECRET'",
    ],
    subcommands: [showCommand, compareCommand, floorCommand, trialCommand]
) { invocation in
    if let trial = try RoundTripTrial(invocation) {
        let presentation = try Presentation(invocation)
        return try presentation.present(trial.run())
    }
    let plan = try Plan(invocation)
    let presentation = try Presentation(invocation)
    try presentation.present(Bench(plan).run())
}.main()
