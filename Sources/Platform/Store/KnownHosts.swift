/// A pairing as the client keeps it.
package struct KnownHost: Equatable, Sendable {
    /// The identity of the link that it came from, which does not reveal the link.
    package let link: String
    package let key: [UInt8]
    /// Where the host last answered.
    package let address: String

    package init(link: String, key: [UInt8], address: String) {
        self.link = link
        self.key = key
        self.address = address
    }
}

extension Database {
    /// The last used first.
    package func knownHosts() throws -> [KnownHost] {
        try rows("SELECT link, key, address FROM known_hosts ORDER BY id DESC") {
            KnownHost(link: $0[0], key: $0[1], address: $0[2])
        }
    }

    package func remember(_ host: KnownHost) throws {
        try run(
            "REPLACE INTO known_hosts (link, key, address) VALUES (?, ?, ?)", host.link, host.key,
            host.address)
        try? checkpoint()
    }
}
