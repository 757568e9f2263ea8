import Arguments

let relayUsage = Usage("relay", "Pulse, switch and manage relays", examples: ["tiltwire relay list"])
