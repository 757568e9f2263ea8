import Basics
import Posix
import Sessions

/// Has `tiltwire keymap` read the layout, so that the host loads no library for it and keeps only the result.
/// It waits for that process, so it is not for the loop.
package final class KeymapCache: Sendable {
    private struct Refusal: Decodable {
        let error: Failure
    }

    static let timeLimit: Seconds = 15
    /// After this long the desktop is asked again, since someone may have switched its layout or Caps Lock.
    private static let lifetime: Seconds = 3

    private let name: String?
    private let state = Monitor<(keymap: Keymap, readAt: Seconds)?>(nil)

    /// A layout that is given by name is read at once, so that a wrong one fails here.
    package init(layout name: String?) throws {
        self.name = name
        if name != nil { _ = try current() }
    }

    func current() throws -> Keymap {
        try state.update { state in
            if let state, name != nil || uptime() - state.readAt < Self.lifetime { return state.keymap }
            let keymap = try read()
            state = (keymap, uptime())
            return keymap
        }
    }

    private func read() throws(Failure) -> Keymap {
        let words = ["/proc/self/exe", "keymap", "--json"] + (name.map { ["--", $0] } ?? [])
        let cause: String
        let json: [UInt8]
        do {
            json = try output(of: words, before: uptime() + Self.timeLimit)
            cause = "'tiltwire keymap' gave no answer"
        } catch {
            (json, cause) = ([], error.description)
        }
        if let keymap: Keymap = try? JSON.decode(from: json) { return keymap }
        if let refusal: Refusal = try? JSON.decode(from: json) { throw refusal.error }
        throw Failure(
            .failed, "Cannot read the desktop's keyboard layout: \(cause).",
            cure: "Run 'tiltwire keymap' to see why, or start the host with --keymap LAYOUT.")
    }
}
