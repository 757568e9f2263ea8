import Basics
import Posix

/// The addresses that the host serves: the private and on-link ones, or with `--public` all.
package struct PeerFilter {
    package static let refusal = "it is outside the private and local networks. --public admits it"

    private let isPublic: Bool
    private var onLink: [Network] = []
    private var lookUps = Throttle(burst: 4, interval: 1)

    package init(isPublic: Bool) { self.isPublic = isPublic }

    package mutating func contains(_ peer: IPAddress, at now: Seconds) -> Bool {
        if isPublic || peer.isPrivate { return true }
        if lookUps.admits(at: now) { onLink = Interface.all().map(\.network) }
        return onLink.contains { $0.contains(peer) }
    }
}
