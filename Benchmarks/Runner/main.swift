import Arguments

Usage("tiltwire-bench", "Measure the time from packet to input event", examples: ["tiltwire-bench"]).main()
