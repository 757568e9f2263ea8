import Arguments

Usage(
    "tiltwire", "Turn a phone into a motion controller for Linux, and trigger relays",
    examples: ["tiltwire host"],
    subcommands: [
        hostUsage, pairUsage, devicesUsage, dashboardUsage, statusUsage, browseUsage, connectUsage,
        replayUsage,
        profileUsage, relayUsage, callUsage, commandsUsage, tokenUsage, backupUsage, restoreUsage,
        doctorUsage,
    ]
).main()
