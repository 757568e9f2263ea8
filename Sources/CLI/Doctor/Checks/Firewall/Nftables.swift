import Basics

extension RuleTable {
    /// Reads the output of `nft --json list ruleset`, which libnftables-json(5) describes.
    package static func all(inNftables json: [UInt8]) throws(Failure) -> [RuleTable] {
        let objects = try JSON.decode(JSONValue.self, from: json)["nftables"]?.items ?? []
        return objects.compactMap { $0["table"] }.compactMap { table in
            guard let family = table["family"]?.text, ["ip", "ip6", "inet"].contains(family),
                let name = table["name"]?.text, table["flags"]?.items.contains(.text("dormant")) != true
            else { return nil }
            func own(_ kind: String) -> [JSONValue] {
                objects.compactMap { $0[kind] }.filter {
                    ($0["family"]?.text, $0["table"]?.text) == (family, name)
                }
            }
            var result = RuleTable(
                tool: .nft(family: family), name: name, isIPv4: family == "inet" ? nil : family == "ip")
            for chain in own("chain") where ["prerouting", "input"].contains(chain["hook"]?.text) {
                result.entrances.append(
                    Entrance(
                        chain: chain["name"]?.text ?? "", dropsByDefault: chain["policy"]?.text == "drop"))
            }
            let reader = NftablesReader(sets: own("set") + own("map"))
            for rule in own("rule") {
                result.chains[rule["chain"]?.text ?? "", default: []] += reader.rules(
                    rule["expr"]?.items ?? [])
            }
            return result
        }
    }
}

private struct NftablesReader {
    private static let harmless = ["counter", "log", "mangle", "notrack", "set", "ct helper", "continue"]
    private static let metaFields: [String: Condition.Field] = [
        "nfproto": .family, "l4proto": .transport, "iif": .interface, "iifname": .interface,
        "pkttype": .castType,
    ]
    private static let headerFields: [String: Condition.Field] = [
        "saddr": .source, "daddr": .destination, "sport": .sourcePort, "dport": .port, "protocol": .transport,
        "nexthdr": .transport,
    ]

    let sets: [JSONValue]

    /// One rule, or one for each entry of its verdict map.
    func rules(_ statements: [JSONValue]) -> [Rule] {
        var rule = Rule()
        for statement in statements {
            if let match = statement["match"] {
                rule.conditions += conditions(match["left"], match["op"]?.text, match["right"])
            } else if let limit = statement["limit"] {
                // One phone's first packet is within any rate.
                rule.conditions.append(.always(limit["inv"] != .bool(true)))
            } else if let map = statement["vmap"] {
                return elements(map["data"]).map { entry in
                    Rule(
                        conditions: rule.conditions + conditions(map["key"], "==", entry.items.first),
                        action: entry.items.last.map(action) ?? .unknown)
                }
            } else if statement["xt"]?["type"]?.text == "match" {
                rule.conditions.append(.unknown)
            } else if rule.action == .carryOn {
                rule.action = action(statement)
            }
        }
        return [rule]
    }

    private func action(_ statement: JSONValue) -> Rule.Action {
        if let target = statement["jump"]?["target"]?.text { return .jump(target) }
        if let target = statement["goto"]?["target"]?.text { return .goto(target) }
        if statement["accept"] != nil { return .accept }
        if statement["drop"] != nil || statement["reject"] != nil { return .drop }
        if statement["return"] != nil { return .leave }
        return Self.harmless.contains { statement[$0] != nil } ? .carryOn : .unknown
    }

    private func conditions(_ left: JSONValue?, _ relation: String?, _ right: JSONValue?) -> [Condition] {
        guard let left, let right else { return [.unknown] }
        let masked = left["&"]?.items ?? []
        let header = (masked.first ?? left)["payload"]
        // Naming a header implies that the packet has it.
        let implied: [Condition] =
            switch header?["protocol"]?.text {
            case "ip": [.equals(.family, "ipv4")]
            case "ip6": [.equals(.family, "ipv6")]
            case nil, "th", "ether", "vlan": []
            case let name?: [.equals(.transport, name)]
            }
        guard ["==", "in", "!=", "!"].contains(relation) else { return implied + [.unknown] }
        let negated = relation?.hasPrefix("!") == true
        if header?["protocol"]?.text == "tcp", header?["field"]?.text == "flags", right["set"] == nil {
            let seen: Set<String> = masked.last?.flags.contains("syn") == false ? [] : ["syn"]
            let holds =
                relation?.hasSuffix("=") == true ? seen == right.flags : !seen.isDisjoint(with: right.flags)
            return implied + [.always(holds != negated)]
        }
        // The way back to a neighbour exists, and a first packet has no status.
        if left["fib"]?["result"]?.text == "oif", case .bool(let exists) = right {
            return [.always(exists != negated)]
        }
        if left["ct"]?["key"]?.text == "status" { return [.always(negated)] }
        guard let field = field(left) else { return implied + [.unknown] }
        return implied + [.oneOf(field, elements(right).map { value($0, of: field) }, negated: negated)]
    }

    private func field(_ left: JSONValue) -> Condition.Field? {
        if left["ct"]?["key"]?.text == "state" { return .state }
        if left["fib"]?["result"]?.text == "type", left["fib"]?["flags"]?.flags.contains("daddr") == true {
            return .addressType
        }
        return left["meta"]?["key"]?.text.flatMap { Self.metaFields[$0] }
            ?? left["payload"]?["field"]?.text.flatMap { Self.headerFields[$0] }
    }

    private func elements(_ value: JSONValue?) -> [JSONValue] {
        guard let name = value?.text, name.hasPrefix("@") else {
            return (value?["set"] ?? value)?.items ?? []
        }
        return sets.first { $0["name"]?.text == String(name.dropFirst()) }?["elem"]?.items ?? []
    }

    private func value(_ element: JSONValue, of field: Condition.Field) -> Condition.Value {
        let element = element["elem"]?["val"] ?? element
        if let address = element["prefix"]?["addr"]?.text, let length = element["prefix"]?["len"]?.number {
            return .network("\(address)/\(length)")
        }
        if let ends = element["range"]?.items { return .range(ends.first?.number, ends.last?.number) }
        if let word = element.text, ![.source, .destination].contains(field) { return .word(word) }
        return .range(element.number, element.number)
    }
}

extension JSONValue {
    fileprivate subscript(key: String) -> JSONValue? {
        if case .object(let all) = self { all[key] } else { nil }
    }
    fileprivate var text: String? { if case .text(let text) = self { text } else { nil } }
    /// nft leaves the brackets off a list of one.
    fileprivate var items: [JSONValue] { if case .array(let items) = self { items } else { [self] } }

    fileprivate var number: UInt128? {
        if case .number(let number) = self {
            UInt128(exactly: number)
        } else {
            text.flatMap(IPAddress.init)?.bits
        }
    }

    fileprivate var flags: Set<String> {
        text.map { [$0] } ?? Set((self["|"] ?? self).items.filter { $0 != self }.flatMap(\.flags))
    }
}
