import Basics
import DTLS
import Posix
import Store

/// Where a host is, and what to show it.
package struct Route: Sendable {
    /// How many remembered keys a host is shown when there is no link to tell which is its own.
    private static let keyLimit = 8
    private static let nameLimit = 40

    /// How messages call the host.
    package let name: String
    /// Never empty.
    package let addresses: [Endpoint]
    /// In the order to try them. With none, the classic protocol is the only way.
    package let credentials: [Credential]
    /// Whether the classic protocol may stand in. It never does where this client has paired.
    package let allowsClassic: Bool
    let deviceName: String
    private let link: PairingLink?
    private let known: [KnownHost]

    /// A link leads to the key that it once gave, so that using it again makes no second device. `known`
    /// has the last used first.
    package init(
        to addresses: [Endpoint], named name: String, link: PairingLink?, known: [KnownHost],
        deviceName: String? = nil
    ) {
        self.name = name
        self.addresses = addresses
        self.link = link
        let given = String(
            (deviceName ?? machineName()).printable.trimmed.unicodeScalars.prefix(Self.nameLimit))
        self.deviceName = given.isEmpty ? "Remote" : given
        if let link {
            self.known = known.filter { $0.link == link.credential.identity }
            allowsClassic = false
        } else {
            let places = addresses.map(\.description)
            let here = known.filter { places.contains($0.address) }
            self.known = Array((here + known.filter { !here.contains($0) }).prefix(Self.keyLimit))
            allowsClassic = here.isEmpty
        }
        credentials =
            self.known.map { Credential(.key, secret: $0.key) } + (link.map { [$0.credential] } ?? [])
    }

    /// How long to wait for a handshake. A host that speaks only the classic protocol never answers one.
    var patience: Seconds { allowsClassic ? 1.5 : 5 }

    /// Saves a new key, or notes where an old one was last used. It waits for the disk.
    package func remember(_ acceptance: Acceptance, in database: Database) throws {
        let old = known.first { $0.key == acceptance.key }
        guard let origin = old?.link ?? link?.credential.identity else { return }
        do {
            try database.remember(
                KnownHost(link: origin, key: acceptance.key, address: acceptance.host.description))
        } catch {
            if old == nil { throw error }
        }
    }

    func refusal(wasAccepted: Bool) -> Failure {
        let cause =
            wasAccepted || !known.isEmpty
            ? "this client's key: it was revoked, has lost the control right, or is for another host"
            : "this link: it has expired, was already used, or is for another host"
        return Failure(
            .unauthenticated,
            "The host at \(name) does not accept \(cause). Run 'tiltwire pair' on the host for a new link.")
    }
}
