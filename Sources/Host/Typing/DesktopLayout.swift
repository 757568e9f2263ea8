import Basics
import Glibc
import Posix
import Sessions

/// Reads the layout of that name, or else the desktop's. It may hang on a stuck desktop and changes the
/// environment, so a host leaves it to a process of its own.
package func readKeymap(named name: String?) throws(Failure) -> Keymap {
    let xkb = try XKB()
    func compile(_ names: XKB.Names, from source: String) throws(Failure) -> Keymap {
        xkb.keymap(of: try xkb.keyboard(named: names), source: source)
    }
    if let name { return try compile(XKB.Names(parsing: name), from: "the name given") }

    adoptSessionEnvironment()
    // Wayland tells the active layout only to the window in front, so Xwayland's idea of it may be old.
    let waylandDesktop =
        environment("WAYLAND_DISPLAY").flatMap { _ in environment("XDG_CURRENT_DESKTOP") } ?? ""
    let desktops = waylandDesktop.split(separator: ":")
    if desktops.contains("GNOME"), let names = layoutOfGNOME() {
        return try compile(names, from: "GNOME's settings")
    }
    // A display that is forwarded over SSH is another machine's.
    if environment("DISPLAY")?.hasPrefix(":") == true, var keyboard = xkb.keyboardOfXServer() {
        if desktops.contains("KDE") { keyboard.group = activeLayoutOfKDE() ?? keyboard.group }
        return xkb.keymap(of: keyboard, source: "the X server")
    }
    if let names = XKB.Names(reading: { environment("XKB_DEFAULT_" + $0) }) {
        return try compile(names, from: "XKB_DEFAULT_LAYOUT")
    }
    for path in ["/etc/default/keyboard", "/etc/vconsole.conf"] {
        let settings = assignments(in: try? Descriptor(path: path, flags: O_RDONLY).readToEnd(limit: 1 << 16))
        if let names = XKB.Names(reading: { settings["XKB" + $0] }) { return try compile(names, from: path) }
    }
    return try compile(XKB.Names(layout: "us"), from: "the default, as none was found")
}

extension XKB.Names {
    /// Takes `de`, `de(nodeadkeys)`, and GNOME's `de+nodeadkeys`.
    fileprivate init(parsing name: some StringProtocol) {
        let parts = name.split { "(+)".contains($0) }.map { String($0) }
        self.init(layout: parts.first ?? "?", variant: parts.dropFirst().joined(separator: "+"))
    }

    fileprivate init?(reading value: (String) -> String?) {
        guard let layout = value("LAYOUT"), !layout.isEmpty else { return nil }
        self.init(
            layout: layout, variant: value("VARIANT") ?? "", model: value("MODEL") ?? "",
            options: value("OPTIONS") ?? "")
    }
}

/// A user's service may have started before the desktop told systemd of itself, and may outlive it.
private func adoptSessionEnvironment() {
    guard environment("SYSTEMD_EXEC_PID") == String(getppid()), environment("XDG_RUNTIME_DIR") != nil else {
        return
    }
    let session = assignments(in: ask("systemctl", "--user", "show-environment"))
    let names = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP"]
    for (name, value) in session where names.contains(name) || name.hasPrefix("XKB_DEFAULT_") {
        setenv(name, value, 1)
    }
}

private func layoutOfGNOME() -> XKB.Names? {
    /// The quoted words of a value such as `[('xkb', 'de'), ('xkb', 'us')]`.
    func words(_ key: String) -> [String] {
        let value = String(
            decoding: ask("gsettings", "get", "org.gnome.desktop.input-sources", key), as: UTF8.self)
        return value.split(separator: "'", omittingEmptySubsequences: false).enumerated()
            .filter { $0.offset % 2 == 1 }.map { String($0.element) }
    }
    let (sources, recent) = (words("sources"), words("mru-sources"))
    // The recent list keeps a layout that has been removed.
    let active = recent.count >= 2 && sources.contains(recent[1]) ? recent : sources
    guard active.count >= 2, active[0] == "xkb" else { return nil }
    var names = XKB.Names(parsing: active[1])
    names.options = words("xkb-options").joined(separator: ",")
    return names
}

private func activeLayoutOfKDE() -> UInt32? {
    let answer = ask(
        "busctl", "--user", "call", "org.kde.keyboard", "/Layouts", "org.kde.KeyboardLayouts", "getLayout")
    return UInt32(String(decoding: answer, as: UTF8.self).dropFirst("u ".count).trimmed)
}

/// Nothing if the program is missing, or does not answer.
private func ask(_ words: String...) -> [UInt8] { (try? output(of: words, before: uptime() + 3)) ?? [] }

/// Reads lines such as `XKBLAYOUT="de"`.
private func assignments(in bytes: [UInt8]?) -> [String: String] {
    let pairs = String(decoding: bytes ?? [], as: UTF8.self).split(separator: "\n").compactMap { line in
        line.firstIndex(of: "=").map { equals in
            (line[..<equals].trimmed, line[equals...].dropFirst().filter { !"\"'".contains($0) }.trimmed)
        }
    }
    return Dictionary(pairs) { _, later in later }
}
