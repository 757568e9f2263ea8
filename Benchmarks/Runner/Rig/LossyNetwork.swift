import Basics
import CProbe
import Posix

/// A network namespace around this process and its later children. The firewall is set only through this
/// type, so that of the machine's own network is never touched.
struct LossyNetwork {
    private let workspace: Workspace

    init(enteringFrom workspace: Workspace) throws(Failure) {
        self.workspace = workspace
        do {
            try checked(process_isolate())
        } catch {
            throw Failure(.unsupported, "No network namespace can be made: \(error). Run as root.")
        }
        // Finds out now whether packets can be dropped.
        try drop(percent: 0)
    }

    /// On arrival, so that no sender is told. Every packet arrives once, whichever way it goes.
    func drop(percent: Int) throws(Failure) {
        let rules = """
            add table inet loss
            add chain inet loss input { type filter hook input priority 0; }
            flush chain inet loss input
            add rule inet loss input numgen random mod 100 < \(percent) drop
            """
        let path = (environment("PATH") ?? "") + ":/usr/sbin:/sbin"
        do {
            try Child(["nft", rules], in: workspace, variables: ["PATH": path]).finish()
        } catch {
            throw Failure(.unsupported, "Dropping packets needs nft and a kernel for it. Install nftables.")
        }
    }
}
