import Basics

/// The players' colours. All are light, so that dark text can be read on each.
package enum Palette {
    private static let named: KeyValuePairs<String, String> = [
        "#5cb3ff": "blue", "#ff7a6b": "red", "#5cf2b0": "green", "#ffd84d": "yellow", "#c299ff": "violet",
        "#ffa347": "orange", "#ff8fd0": "pink", "#e6ebf5": "white",
    ]
    static let colours = named.map(\.key)

    package static func name(of colour: String) -> String? { named.first { $0.key == colour }?.value }

    /// Takes a name or a value, and returns the value.
    package static func checked(_ text: String) throws(Failure) -> String {
        guard let found = named.first(where: { [$0.key, $0.value].contains(text.lowercased()) }) else {
            let choices = named.map(\.value).joined(separator: ", ")
            throw Failure(.badArguments, "\(text.quoted) is not a player's colour. They are \(choices).")
        }
        return found.key
    }

    /// One that nobody has, else the one whose last owner came longest ago. `taken` has the oldest first.
    static func next(after taken: [String]) -> String {
        colours.min { taken.lastIndex(of: $0) ?? -1 < taken.lastIndex(of: $1) ?? -1 }!
    }

    /// For a device that was paired before there were colours.
    static func colour(ofDevice id: DeviceID) -> String { colours[abs((id - 1) % colours.count)] }
}
