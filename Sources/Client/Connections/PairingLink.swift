import Basics
import DTLS

/// What a native client needs of a link such as `https://192.168.1.20:26780/?udp=4000#SECRET`.
package struct PairingLink: Equatable, Sendable {
    private static let scheme = "https://"
    private static let secretSize = 16

    /// Its UDP port is the web port, unless the query names another.
    package let host: HostAndPort
    package let credential: Credential

    /// The text is left out of the error, since it may hold a secret.
    package init(_ text: String) throws(Failure) {
        let halves = text.trimmed.split(separator: "#", omittingEmptySubsequences: false)
        guard halves.count == 2, halves[0].hasPrefix(Self.scheme),
            let secret = [UInt8](hexadecimal: halves[1]), secret.count == Self.secretSize,
            let host = Self.host(in: halves[0].dropFirst(Self.scheme.count))
        else {
            throw Failure(
                .badArguments,
                "That is not a pairing link. Give the whole of one that 'tiltwire pair' shows, in quotes: "
                    + "'https://ADDRESS:PORT/#SECRET'.")
        }
        self.host = host
        credential = Credential(.link, secret: secret)
    }

    private static func host(in text: Substring) -> HostAndPort? {
        let authority = text.prefix { $0 != "/" && $0 != "?" }
        let rest = text[authority.endIndex...]
        let path = rest.prefix { $0 != "?" }
        guard path.count <= 1, let web = HostAndPort(String(authority), defaultPort: 443) else { return nil }
        let query = rest[path.endIndex...].dropFirst().split(separator: "&")
        guard let udp = query.first(where: { $0.hasPrefix("udp=") }) else { return web }
        return UInt16(udp.dropFirst(4)).flatMap { $0 == 0 ? nil : HostAndPort(host: web.host, port: $0) }
    }
}
