import Basics

extension RuleTable {
    /// Reads the output of `iptables-save`. `command` is the one that edits these tables.
    package static func all(inIptables text: String, command: String) -> [RuleTable] {
        var tables: [RuleTable] = []
        for line in text.split(separator: "\n") {
            if line.hasPrefix("*") {
                tables.append(
                    RuleTable(
                        tool: .iptables(command), name: String(line.dropFirst()),
                        isIPv4: !command.hasPrefix("ip6")))
            }
            let words = words(of: line)
            guard let last = tables.indices.last, words.count >= 2 else { continue }
            if words[0].hasPrefix(":") {
                let chain = String(words[0].dropFirst())
                tables[last].chains[chain] = []
                guard ["PREROUTING", "INPUT"].contains(chain) else { continue }
                tables[last].entrances.append(Entrance(chain: chain, dropsByDefault: words[1] == "DROP"))
            } else if words[0] == "-A" {
                let rule = Rule(iptables: words.dropFirst(2)) { tables[last].chains[$0] != nil }
                tables[last].chains[words[1], default: []].append(rule)
            }
        }
        return tables
    }

    /// Whether this is nft's view of a table of `iptables-nft`, in which most matches are opaque.
    func isShadow(of other: RuleTable) -> Bool {
        guard case .nft = tool, case .iptables(let command) = other.tool else { return false }
        return command.hasSuffix("-nft") && (name, isIPv4) == (other.name, other.isIPv4)
            && entrances.allSatisfy { own in other.entrances.contains { $0.chain == own.chain } }
    }

    /// Quoted text keeps its opening quote, so that it cannot pass for an option.
    private static func words(of line: Substring) -> [String] {
        var words = [""]
        var (isQuoted, isEscaped) = (false, false)
        for scalar in line.unicodeScalars {
            if scalar == "\"", !isEscaped { isQuoted.toggle() }
            isEscaped = scalar == "\\" && !isEscaped
            if scalar == " ", !isQuoted {
                words.append("")
            } else {
                words[words.count - 1].unicodeScalars.append(scalar)
            }
        }
        return words.filter { !$0.isEmpty }
    }
}

extension Rule {
    private static let harmlessTargets = [
        "LOG", "NFLOG", "MARK", "CONNMARK", "TCPMSS", "CT", "NOTRACK", "TRACE", "AUDIT", "CHECKSUM",
    ]

    fileprivate init(iptables words: ArraySlice<String>, isChain: (String) -> Bool) {
        self.init()
        var rest = words
        while var option = rest.popFirst() {
            let negated = option == "!"
            if negated { option = rest.popFirst() ?? "" }
            let count = option == "--comment" ? 1 : rest.prefix { !$0.hasPrefix("-") && $0 != "!" }.count
            let values = Array(rest.prefix(count))
            rest = rest.dropFirst(count)
            guard option == "-j" || option == "-g" else {
                conditions.append(Self.condition(option, values, negated: negated))
                continue
            }
            // What follows belongs to the target.
            switch values.first ?? "" {
            case "ACCEPT": action = .accept
            case "DROP", "REJECT": action = .drop
            case "RETURN": action = .leave
            case let chain where isChain(chain): action = option == "-j" ? .jump(chain) : .goto(chain)
            case let target: action = Self.harmlessTargets.contains(target) ? .carryOn : .unknown
            }
            return
        }
    }

    private static func condition(_ option: String, _ values: [String], negated: Bool) -> Condition {
        let value = values.first ?? ""
        let list = value.lowercased().split(separator: ",")
        let names = list.map { Condition.Value.word(String($0)) }
        let numbers = list.map { $0.split(separator: ":").map { UInt128($0) } }.map {
            Condition.Value.range($0.first ?? nil, $0.last ?? nil)
        }
        switch option {
        case "-m" where ["socket", "rpfilter"].contains(value): return .unknown
        // One phone's first packet is within any rate.
        case "-m", "--comment", "--limit", "--limit-burst": return .always(true)
        case "-p": return .oneOf(.transport, UInt8(value) == nil ? names : numbers, negated: negated)
        case "-s": return .oneOf(.source, [.network(value)], negated: negated)
        case "-d": return .oneOf(.destination, [.network(value)], negated: negated)
        case "-i":
            let name = value.hasSuffix("+") ? value.dropLast() + "*" : value
            return .oneOf(.interface, [.word(name)], negated: negated)
        case "--dport", "--dports": return .oneOf(.port, numbers, negated: negated)
        case "--sport", "--sports": return .oneOf(.sourcePort, numbers, negated: negated)
        case "--state", "--ctstate": return .oneOf(.state, names, negated: negated)
        case "--dst-type": return .oneOf(.addressType, names, negated: negated)
        case "--pkt-type": return .oneOf(.castType, names, negated: negated)
        case "--tcp-flags":
            return .always((values.last == (list.contains("syn") ? "SYN" : "NONE")) != negated)
        // Neither a fragment nor a routing header, both of which stock rules drop.
        case "-f", "--rt-type": return .always(negated)
        default: return .unknown
        }
    }
}
