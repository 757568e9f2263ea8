/// A destination as people type it: `name`, `name:port`, `192.0.2.1:port`, `::1` or `[::1]:port`.
package struct HostAndPort: Hashable, Sendable, CustomStringConvertible {
    package let host: String
    package let port: UInt16

    package init(host: String, port: UInt16) {
        self.host = host
        self.port = port
    }

    package init?(_ text: String, defaultPort: UInt16) {
        var host = text[...]
        var port: UInt16? = defaultPort
        if let colon = text.lastIndex(of: ":"), text[..<colon].hasSuffix("]") || !text[..<colon].contains(":")
        {
            host = text[..<colon]
            port = UInt16(text[colon...].dropFirst())
        }
        if host.hasPrefix("["), host.hasSuffix("]") { host = host.dropFirst().dropLast() }
        guard let port, port != 0, !host.isEmpty else { return nil }
        self.init(host: String(host), port: port)
    }

    package var description: String {
        host.contains(":") ? "[\(host.printable)]:\(port)" : "\(host.printable):\(port)"
    }
}
