import Basics
import Glibc

extension FirewallFacts {
    /// Rules can be in either of iptables' two back ends, whichever the plain command stands for.
    private static let iptablesCommands = [
        "iptables-nft", "ip6tables-nft", "iptables-legacy", "ip6tables-legacy",
    ]

    /// ufw and firewalld are judged by the rules that they gave the kernel.
    static func probe(before deadline: Seconds) -> FirewallFacts {
        var tables: [RuleTable] = []
        var gap: Gap?
        var hasTool = false
        func read(_ tool: String, _ arguments: [String] = [], parse: ([UInt8]) -> [RuleTable]?) {
            switch ToolOutput(of: tool, arguments, before: deadline) {
            case .notInstalled:
                return
            case .printed(let bytes):
                let found = parse(bytes)
                tables += found ?? []
                if found == nil {
                    gap = gap ?? .failed(tool: tool, cause: "printed what this check cannot read")
                }
            case .failed(let cause):
                let isRefusal =
                    strstr(cause, "not permitted") != nil || strstr(cause, "Permission denied") != nil
                gap = gap ?? (isRefusal ? .needsRoot : .failed(tool: tool, cause: cause))
            }
            hasTool = true
        }
        read("nft", ["--json", "list", "ruleset"]) { try? RuleTable.all(inNftables: $0) }
        for command in iptablesCommands {
            read(command + "-save") {
                RuleTable.all(inIptables: String(decoding: $0, as: UTF8.self), command: command)
            }
        }
        return FirewallFacts(tables: tables, gap: hasTool ? gap : .noTools, manager: activeManager)
    }

    private static var activeManager: Manager? {
        if lines(of: "/etc/ufw/ufw.conf").contains("ENABLED=yes") { return .ufw }
        return access("/run/firewalld", F_OK) == 0 ? .firewalld : nil
    }
}
