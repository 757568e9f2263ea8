import Basics

/// A host that announces itself. All its text comes from the network: show it through `printable`.
package struct AnnouncedHost: Hashable, Sendable {
    static let type = "_gamecontrol._udp"

    /// Unique on its network: the second "desk" is "desk #2".
    package let name: String
    /// IPv4 before IPv6, link-local last. Empty while the service is still being resolved.
    package let endpoints: [Endpoint]
    package let details: Details

    package init(name: String, endpoints: [Endpoint], details: Details) {
        self.name = name
        self.endpoints = endpoints
        self.details = details
    }
}

/// What a host says of itself in its TXT record.
package struct Details: Hashable, Sendable {
    /// A length byte leads each entry.
    private static let entryLimit = 255

    /// Keys are in lower case.
    package var values: [String: String]

    /// What this version's host announces.
    package init(name: String) { values = ["name": name, "classic": "1", "native": "1"] }

    /// As RFC 6763 has it, keys ignore case, and the first of a repeated key counts.
    init(entries: [[UInt8]]) {
        let pairs = entries.map { entry in
            let key = entry.prefix { $0 != UInt8(ascii: "=") }
            let value = entry.dropFirst(key.count + 1)
            return (String(decoding: key, as: UTF8.self).lowercased(), String(decoding: value, as: UTF8.self))
        }
        values = Dictionary(pairs) { first, _ in first }
    }

    /// The newest version of each protocol, "classic" and "native". A host that names neither predates the
    /// record, and speaks the classic one.
    package var protocols: [String: Int] {
        let named = values.filter { ["classic", "native"].contains($0.key) }.compactMapValues { Int($0) }
        return named.isEmpty ? ["classic": 1] : named
    }

    var entries: [String] {
        ["txtvers=1"] + values.map { "\($0)=\($1)".cut(toBytes: Self.entryLimit) }.sorted()
    }
}

extension String {
    /// As many whole characters as fit.
    func cut(toBytes limit: Int) -> String {
        var kept = self[...]
        while kept.utf8.count > limit { kept.removeLast() }
        return String(kept)
    }
}
