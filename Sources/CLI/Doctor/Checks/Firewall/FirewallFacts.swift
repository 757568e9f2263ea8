import Basics
import Daemon

package struct FirewallFacts: Sendable {
    /// A program that writes the rules, and would undo a rule added behind its back.
    package enum Manager: String, Sendable {
        case ufw, firewalld
    }

    package enum Gap: Equatable, Sendable {
        case needsRoot
        case noTools
        case failed(tool: String, cause: String)
    }

    let tables: [RuleTable]
    /// Why there may be rules beyond those.
    let gap: Gap?
    /// As far as can be told without root.
    let manager: Manager?

    package init(tables: [RuleTable], gap: Gap?, manager: Manager?) {
        self.tables = tables.filter { !tables.contains(where: $0.isShadow) }
        self.gap = gap
        self.manager = manager
    }

    package func findings(for link: LinkFacts, in situation: Situation) -> [Finding] {
        let ports = situation.setup.ports.filter { $0.number != 0 }
        guard !ports.isEmpty else {
            return [.note(.firewall, "Not checked, since the ports are not chosen yet.")]
        }
        guard let holder = link.holder, !link.address.isLoopback else {
            return [.note(.firewall, "Not checked, since links name no address on a network.")]
        }
        let phones = "from \(holder.network)"
        let passages = ports.flatMap { port in
            let packet = Arrival(port: port, address: link.address, holder: holder)
            return tables.filter { $0.isIPv4 != !link.address.isIPv4 }.flatMap { table in
                table.entrances.map { (port: port, way: Passage(of: packet, through: table, from: $0)) }
            }
        }
        var findings: [Finding] = []
        let blocked = passages.filter { !$0.way.mayPass }
        if let first = blocked.first {
            let shut = ports.filter { port in blocked.contains { $0.port == port } }
            findings.append(
                .problem(
                    .firewall, "\(first.way.keeper) blocks \(shut.listed) \(phones).",
                    fix: "Open \(shut.count == 1 ? "it" : "them")\(first.way.howToKeep):",
                    run: blocked.flatMap { $0.way.commands(toOpen: $0.port) }))
        }
        let doubtful = passages.filter { $0.way.mayPass && $0.way.mayBeDropped }
        if let first = doubtful.first {
            let unsure = ports.filter { port in doubtful.contains { $0.port == port } }
            findings.append(
                .note(
                    .firewall,
                    "\(first.way.keeper) may block \(unsure.listed) \(phones): it depends on the phone's "
                        + "address, or on a rule that this check cannot judge.",
                    fix: "If a phone cannot connect:",
                    run: doubtful.flatMap { $0.way.commands(toOpen: $0.port) }))
        }
        if let gap { return findings + [finding(for: gap, ports: ports, in: situation)] }
        return findings.isEmpty ? [.ok(.firewall, "No rule blocks \(ports.listed) \(phones).")] : findings
    }

    private func finding(for gap: Gap, ports: [Port], in situation: Situation) -> Finding {
        let reason =
            switch gap {
            case .needsRoot: "cannot be read without root"
            case .noTools: "cannot be read, since neither nft nor iptables is installed"
            case .failed(let tool, let cause): "cannot all be read, since \(tool) \(cause.printable)"
            }
        let message = "\(manager.map { "\($0.rawValue) is on. Its" } ?? "The firewall's") rules \(reason)."
        let check = gap == .needsRoot && !situation.isRoot ? [situation.asRoot()] : []
        guard let manager else {
            guard !check.isEmpty else {
                return .note(.firewall, message, fix: "If a phone cannot connect, allow \(ports.listed) in.")
            }
            return .note(.firewall, message, fix: "If a phone cannot connect, check them:", run: check)
        }
        let opening = ports.flatMap { manager.commands(toOpen: $0, zone: nil) }
        return .note(
            .firewall, message,
            fix:
                "If a phone cannot connect, open the ports\(check.isEmpty ? "" : ", and check again as root"):",
            run: opening + check)
    }
}

extension FirewallFacts.Manager {
    fileprivate func commands(toOpen port: Port, zone: Substring?) -> [String] {
        let named = "\(port.number)/\(port.transport.rawValue)"
        guard self == .firewalld else { return ["sudo ufw prepend allow \(named)"] }
        // Twice, because a reload would throw away other rules that are not permanent.
        let options = (zone.map { "--zone=\($0.shellWord) " } ?? "") + "--add-port=\(named)"
        return ["sudo firewall-cmd \(options)", "sudo firewall-cmd --permanent \(options)"]
    }
}

extension Passage {
    private var manager: FirewallFacts.Manager? {
        if table.name == "firewalld" || visited.contains("INPUT_ZONES") { return .firewalld }
        return visited.contains { $0.hasPrefix("ufw-") || $0.hasPrefix("ufw6-") } ? .ufw : nil
    }

    fileprivate var keeper: String {
        if let manager { return manager.rawValue }
        let tool = if case .nft = table.tool { "nftables" } else { "iptables" }
        return "The \(tool) chain \(entrance.chain.quoted) of table \(table.name.quoted)"
    }

    fileprivate var howToKeep: String {
        guard manager == nil else { return "" }
        let file = if case .nft = table.tool { "/etc/nftables.conf" } else { "/etc/iptables/rules.v4 or .v6" }
        return ", and add the same to what loads the rules at boot, usually \(file)"
    }

    fileprivate func commands(toOpen port: Port) -> [String] {
        if let manager {
            let zones = visited.map { $0.dropFirst($0.hasPrefix("filter_") ? 7 : 0) }
            let zone = zones.first { $0.hasPrefix("IN_") && !$0.hasPrefix("IN_policy_") }?.dropFirst(3)
            return manager.commands(toOpen: port, zone: zone)
        }
        let (name, chain, transport) = (
            table.name.shellWord, entrance.chain.shellWord, port.transport.rawValue
        )
        return switch table.tool {
        case .nft(let family):
            ["sudo nft insert rule \(family) \(name) \(chain) \(transport) dport \(port.number) accept"]
        case .iptables(let command):
            ["sudo \(command) -t \(name) -I \(chain) -p \(transport) --dport \(port.number) -j ACCEPT"]
        }
    }
}
