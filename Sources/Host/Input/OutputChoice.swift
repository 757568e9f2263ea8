import Basics

/// Where `--output` sends the events.
package enum OutputChoice: Equatable, Sendable {
    case auto, uinput, preview
    case file(String)

    /// A mistyped keyword is refused, since it would quietly become the name of a file.
    package init(_ text: String) throws(Failure) {
        let keywords: [String: OutputChoice] = ["auto": .auto, "uinput": .uinput, "preview": .preview]
        if let choice = keywords[text.lowercased()] {
            self = choice
        } else if text == "/dev/uinput" {
            self = .uinput
        } else if text.isEmpty {
            throw Failure(.badArguments, "--output takes auto, uinput, preview or a path, not ''.")
        } else if text.allSatisfy(\.isLetter),
            let meant = closestMatch(to: text, among: keywords.keys.sorted()),
            meant.count - text.count < 2, text.count - meant.count < 2
        {
            throw Failure(
                .badArguments,
                "--output \(text.quoted): did you mean '\(meant)'? For a file, write ./\(text).")
        } else {
            self = .file(text)
        }
    }
}
