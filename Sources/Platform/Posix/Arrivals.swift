import Basics

/// Whether anything from another machine has reached the host, admitted or not. If not, a firewall may be why.
package final class Arrivals: Sendable {
    private let state = Monitor((own: Set<IPAddress>(), hasOther: false))

    package init() {}

    package var includeAnotherMachine: Bool { state.update { $0.hasOther } }

    /// It asks the kernel only about an address that it has not met, and never again after the first other one.
    @inline(never)
    package func note(_ peer: IPAddress) {
        guard !peer.isLoopback else { return }
        state.update { state in
            guard !state.hasOther, !state.own.contains(peer) else { return }
            state.own = Set(Interface.all().map(\.address))
            state.hasOther = !state.own.contains(peer)
        }
    }
}
