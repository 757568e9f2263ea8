import Access
import Arguments
import Basics
import Glibc
import Posix

let dashboardCommand = Subcommand(
    "dashboard", "Open the running host's dashboard in a browser, and print its link",
    options: [Option("--no-open", help: "Only print the link"), .json], examples: ["tiltwire dashboard"]
) { invocation in
    let offer: DashboardOffer = try call("dashboard")
    guard !invocation.has("--json") else { return try Console.result(JSON.text(offer)) }
    try Console.result(offer.url)
    let hasDesktop = environment("DISPLAY") != nil || environment("WAYLAND_DISPLAY") != nil
    let isOpening = hasDesktop && !invocation.has("--no-open") && openInBrowser(offer.url)
    Console.messages.print(
        "\(isOpening ? "Opening it in your browser" : "Open this link in a browser"). "
            + "It works once, within \(Int(offer.expiresIn)) seconds.")
}

/// Does not wait, because xdg-open may last as long as the browser does.
private func openInBrowser(_ link: String) -> Bool {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for stream in STDIN_FILENO...STDERR_FILENO {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
    }
    let words = [strdup("xdg-open"), strdup(link), nil]
    defer { for word in words { free(word) } }
    return posix_spawnp(nil, "xdg-open", &actions, nil, words, environ) == 0
}
