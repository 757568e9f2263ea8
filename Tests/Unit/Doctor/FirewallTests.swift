import Basics
import Doctor
import Testing

private func judge(_ tables: [RuleTable], gap: FirewallFacts.Gap? = nil) -> [Finding] {
    FirewallFacts(tables: tables, gap: gap, manager: nil).findings(for: link, in: situation())
}

private func iptables(_ lines: String...) -> [RuleTable] {
    RuleTable.all(inIptables: (["*filter"] + lines).joined(separator: "\n"), command: "iptables-legacy")
}

@Test func rulesOfUfwAreMendedThroughUfw() {
    let tables = iptables(
        ":INPUT DROP [0:0]", ":ufw-user-input - [0:0]", "-A INPUT -j ufw-user-input",
        "-A ufw-user-input -p tcp -m tcp --dport 26780 -j ACCEPT")
    #expect(judge(tables).map(\.message) == ["ufw blocks UDP 26780 from 10.0.0.0/24."])
    #expect(judge(tables).first?.commands == ["sudo ufw prepend allow 26780/udp"])
}

@Test func rulesOfFirewalldAreMendedInTheZoneOfTheInterface() throws {
    let place = #""family": "inet", "table": "firewalld""#
    func rule(_ statements: String) -> String {
        #"{"rule": {\#(place), "chain": "in", "expr": [\#(statements)]}}"#
    }
    func zone(_ name: String, on interface: String) -> String {
        rule(
            #"{"match": {"op": "==", "left": {"meta": {"key": "iifname"}}, "right": "\#(interface)"}}, "#
                + #"{"jump": {"target": "filter_IN_\#(name)"}}"#)
    }
    let objects = [
        #"{"table": {"family": "inet", "name": "firewalld"}}"#,
        #"{"chain": {\#(place), "name": "in", "hook": "input", "policy": "accept"}}"#,
        zone("work", on: "eth0"), zone("home", on: "wlan0"), rule(#"{"reject": null}"#),
    ]
    let tables = try RuleTable.all(
        inNftables: Array(#"{"nftables": [\#(objects.joined(separator: ","))]}"#.utf8))
    #expect(
        judge(tables).first?.commands.suffix(2) == [
            "sudo firewall-cmd --zone=home --add-port=26780/udp",
            "sudo firewall-cmd --permanent --zone=home --add-port=26780/udp",
        ])
}

@Test(arguments: [
    ("-s 10.0.0.0/8 -j DROP", Finding.Status.problem), ("! -s 10.0.0.0/8 -j DROP", .ok),
    ("-s 10.0.0.9/32 -j DROP", .note), ("-i wl+ -j REJECT --reject-with tcp-reset", .problem),
    ("-p tcp -m tcp ! --tcp-flags FIN,SYN,RST,ACK SYN -j DROP", .ok),
    ("-p udp -m udp --sport 67 -j DROP", .ok),
    (#"-m comment --comment "\" -j DROP " -j LOG"#, .ok), ("-j NFQUEUE", .note), ("-j INPUT", .note),
    ("-p tcp --dport 9:1 -j DROP", .note),
])
func oneRule(rule: String, status: Finding.Status) {
    #expect(judge(iptables(":INPUT ACCEPT [0:0]", "-A INPUT \(rule)")).map(\.status) == [status])
}

@Test(arguments: [FirewallFacts.Gap.needsRoot, .noTools, .failed(tool: "nft", cause: "failed")])
func rulesThatWereNotReadAreNeverCalledFine(gap: FirewallFacts.Gap) {
    #expect(judge([], gap: gap).map(\.status) == [.note])
}
