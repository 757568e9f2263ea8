import Basics
import Posix
import Remote

/// What `connect` shows: the state, what belongs to it, and the keys that work in it.
struct Picture {
    let state: RemoteControl.State
    let pad: Pad
    let roundTrip: Duration?
    let chosen: RemoteControl.Host?
    /// Whether the command named a host.
    let hasDestination: Bool
    let size: (columns: Int, rows: Int)

    /// A terminal cannot erase to the end of a full line without losing its last character.
    private var width: Int { max(size.columns - 1, 10) }

    var lines: [String] {
        let (title, style) = heading
        let top = wrap(title).map { Console.output.styled($0, style) } + [""]
        let bottom = [""] + keys.flatMap(wrap)
        let middle = body(rows: max(size.rows - top.count - bottom.count, 1)).flatMap(wrap)
        return Array((top + middle + (middle.isEmpty ? Array(bottom.dropFirst()) : bottom)).prefix(size.rows))
    }

    private var heading: (String, Console.Style) {
        switch state {
        case .menu: ("Menu", .bold)
        case .browsing: ("Looking for hosts", .yellow)
        case .selecting: ("Choose a host", .bold)
        case .resolving(let host): ("Finding the address of \(host.name.printable)", .yellow)
        case .noService: ("No host", .red)
        case .connecting(let address): ("Connecting to \(address)", .yellow)
        case .timeout(let isRetrying):
            ("Timed out\(isRetrying ? ", trying again" : "")", isRetrying ? .yellow : .red)
        case .disconnected: ("Disconnected", .red)
        case .connected(let connection): ("Connected to \(connection.address)", .green)
        }
    }

    private func body(rows: Int) -> [String] {
        switch state {
        case .menu, .resolving, .connecting: []
        case .browsing:
            ["A host on this network appears as soon as it runs. 'tiltwire connect LINK' needs no search."]
        case .selecting(let hosts): list(hosts, rows: rows)
        case .noService(let problem), .disconnected(let problem): [problem.description]
        case .timeout: ["The host has stopped answering. It lets go of all buttons by itself."]
        case .connected(let connection): controls(of: connection)
        }
    }

    private var keys: [String] {
        let exits = "Esc menu   Q quit"
        return switch state {
        case .menu:
            [(hasDestination ? "Enter connect   B look for hosts" : "Enter look for hosts") + "   Q quit"]
        case .browsing, .resolving, .connecting, .timeout(isRetrying: true): [exits]
        case .selecting: ["Up/Down move   Enter or 1-9 connect   " + exits]
        case .noService, .disconnected, .timeout: ["Enter try again   " + exits]
        case .connected:
            [
                "A-P     tap a button          Tab, A-P  hold it until its next tap",
                "Arrows  aim (Shift: faster)   [ ]       roll, which keeps turning",
                "Space   let go of everything  0         undo the tilt",
                "Esc     menu                  Q         quit",
            ]
        }
    }

    private func list(_ hosts: [RemoteControl.Host], rows: Int) -> [String] {
        let place = chosen.flatMap(hosts.firstIndex) ?? 0
        return hosts.enumerated().dropFirst(max(place + 1 - rows, 0)).prefix(rows).map { index, host in
            let line =
                "\(index == place ? ">" : " ") \(index < 9 ? "\(index + 1)" : " ")  \(host.name.printable)"
            return String(line.prefix(width))
        }
    }

    private func controls(of connection: RemoteControl.Connection) -> [String] {
        let down = pad.held + (pad.tapped.map { [$0] } ?? [])
        let buttons: [String] = Pad.Button.allCases.map {
            down.contains($0) ? "[\($0.letter)]" : " \($0.letter) "
        }
        var held = pad.held.map(\.letter)
        if pad.holdsNext { held.append("(press a letter)") }
        let milliseconds: Double? = roundTrip.map { $0 / Duration.milliseconds(1) }
        let tilt = pad.sample
        let facts = [
            "Protocol    \(connection.isSecure ? "native, paired and encrypted" : "classic, not paired")",
            "Round trip  \(milliseconds.map { "\($0.fixed(2)) ms" } ?? "-")",
            "Tilt        yaw \(degrees(tilt.yaw))  pitch \(degrees(tilt.pitch))  roll \(degrees(tilt.roll))",
            "Buttons    \(buttons.joined())",
            "Held        \(held.isEmpty ? "-" : held.joined(separator: " "))",
        ]
        let hint =
            "The classic protocol is not encrypted, and can lose a tap. To pair, run 'tiltwire pair' on the host, "
            + "and give its link to 'tiltwire connect'."
        return connection.isSecure ? facts : facts + ["", hint]
    }

    private func degrees(_ angle: Double) -> String {
        let value = angle * 180 / Double.pi
        return "\((abs(value) < 0.05 ? 0 : value).fixed(1))°"
    }

    private func wrap(_ text: String) -> [String] {
        var (lines, rest) = ([String](), text[...])
        while rest.count > width {
            let limit = rest.index(rest.startIndex, offsetBy: width)
            let end = rest[...limit].dropFirst().lastIndex(of: " ") ?? limit
            lines.append(String(rest[..<end]))
            rest = rest[end...].drop { $0 == " " }
        }
        return lines + [String(rest)]
    }
}
