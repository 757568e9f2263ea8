import Basics
import CWebServer
import Glibc

/// The host's own authority, and the certificates that it signed. Names are host names or addresses, and
/// times are in seconds since 1970.
package struct Certificates: Codable, Equatable, Sendable {
    private struct Issued: Codable, Equatable {
        let certificate: String
        let validFrom: Int
    }

    private static let day = 86400
    /// Well inside the 825 days that Apple allows.
    private static let lifetime = 397 * day
    private static let renewalLead = 30 * day
    private static let nameLimit = 64
    private static let earlierLimit = 16
    private static let privateDomains = ["local", "localhost", "home.arpa", "internal"]

    package private(set) var authority = ""
    package private(set) var certificate = ""
    package let key: String
    private let authorityKey: String
    private let title: String
    /// What the authority may sign beyond private domains and networks.
    private var publicNames: [String] = []
    private var names: [String] = []
    private var validFrom = 0
    /// Nil in what release 0.1.0 saved.
    private var earlier: [Issued]?

    /// `title` is how a device's settings list the authority. There is no certificate until `renew`.
    package init(title: String) throws(Failure) {
        self.title = title
        key = try Self.take(tw_certificate_make_key())
        authorityKey = try Self.take(tw_certificate_make_key())
        try signAuthority()
    }

    package func permits(_ name: String) -> Bool {
        publicNames.contains(name)
            || IPAddress(name)?.isPrivate ?? Self.privateDomains.contains { ("." + name).hasSuffix("." + $0) }
    }

    package func covers(_ name: String) -> Bool { names.contains(name) }

    /// It is also due if the clock was ahead when it was made.
    package func isDue(at now: Int) -> Bool { Self.isDue(validFrom, at: now) || certificate.isEmpty }

    /// Those before `certificate`, the oldest first. Each goes on serving its names, because a browser that was
    /// clicked past the warning accepts that very certificate and no other.
    package var earlierCertificates: [String] { (earlier ?? []).map(\.certificate) }

    /// False if none was due.
    package mutating func retireEarlier(at now: Int) -> Bool {
        let count = earlier?.count
        earlier?.removeAll { Self.isDue($0.validFrom, at: now) }
        return earlier?.count != count
    }

    private static func isDue(_ validFrom: Int, at now: Int) -> Bool {
        !(validFrom..<validFrom + lifetime - renewalLead).contains(now)
    }

    /// Widens the authority, after which devices that trust it need the new copy.
    package mutating func permit(_ wanted: [String]) throws(Failure) {
        let added = wanted.filter { !permits($0) }
        guard !added.isEmpty else { return }
        publicNames += added
        try signAuthority()
    }

    /// Earlier names stay, since a laptop comes home again.
    package mutating func renew(for wanted: [String], at now: Int) throws(Failure) {
        var seen: Set<String> = []
        let names = (wanted.filter(permits) + names).filter { seen.insert($0).inserted }.prefix(
            Self.nameLimit)
        let list = names.map { (IPAddress($0) == nil ? "DNS:" : "IP:") + $0 }.joined(separator: ",")
        // The phone's clock may be behind.
        let start = now - Self.day
        let issued = try Self.take(
            tw_certificate_issue(key, list, start, start + Self.lifetime, authority, authorityKey))
        if !isDue(at: now), earlierCertificates.count < Self.earlierLimit {
            earlier = (earlier ?? []) + [Issued(certificate: certificate, validFrom: validFrom)]
        }
        (certificate, self.names, validFrom) = (issued, Array(names), start)
    }

    private mutating func signAuthority() throws(Failure) {
        let domains = Self.privateDomains + publicNames.filter { IPAddress($0) == nil }
        let networks = IPAddress.privateNetworks + publicNames.compactMap { Network($0) }
        let constraints = domains.map { "DNS:\($0)" } + networks.map { "IP:\($0.withMask)" }
        authority = try Self.take(
            tw_certificate_make_authority(
                authorityKey, title, constraints.map { "permitted;" + $0 }.joined(separator: ",")))
    }

    private static func take(_ text: UnsafeMutablePointer<CChar>?) throws(Failure) -> String {
        guard let text else {
            throw Failure(
                .failed, "OpenSSL could not make a certificate. Give your own with --cert and --key.")
        }
        defer { free(text) }
        return String(cString: text)
    }
}

/// What the first certificate of a PEM chain says. One that cannot be read has no names, and expired in 1970.
package func readCertificate(_ chain: String) -> (validFrom: Int, validUntil: Int, names: [String]) {
    var (from, until) = (0, 0)
    let text = tw_certificate_read(chain, &from, &until)
    defer { free(text) }
    let names = (text.map { String(cString: $0) } ?? "").split(separator: ",").map(\.trimmed).compactMap {
        $0.hasPrefix("DNS:")
            ? $0.dropFirst(4).lowercased() : IPAddress(String($0.dropFirst("IP Address:".count)))?.description
    }
    return (from, until, names)
}

extension Network {
    /// As in `10.0.0.0/255.0.0.0`, the only form that OpenSSL reads.
    fileprivate var withMask: String {
        let parts = description.split(separator: "/")
        let length = Int(parts[1])!
        let mask =
            parts[0].contains(":")
            ? IPAddress(bits: ~(UInt128.max >> length))
            : IPAddress(in_addr(s_addr: (~(UInt32.max >> length)).bigEndian))
        return "\(parts[0])/\(mask)"
    }
}
