/// Follows a packet through a table from one entrance. Where a rule may or may not match, it goes both ways.
struct Passage {
    private enum End {
        case accepted, dropped, returned
    }

    let table: RuleTable
    let entrance: RuleTable.Entrance
    /// In the order of the first visit.
    private(set) var visited: [String] = []
    private(set) var mayPass = false
    private(set) var mayBeDropped = false
    private let packet: Arrival
    private var known: [String: Set<End>] = [:]

    init(of packet: Arrival, through table: RuleTable, from entrance: RuleTable.Entrance) {
        (self.packet, self.table, self.entrance) = (packet, table, entrance)
        var ends = walk(entrance.chain)
        if ends.remove(.returned) != nil { ends.insert(entrance.dropsByDefault ? .dropped : .accepted) }
        (mayPass, mayBeDropped) = (ends.contains(.accepted), ends.contains(.dropped))
    }

    private mutating func walk(_ chain: String) -> Set<End> {
        if let ends = known[chain] { return ends }
        visited.append(chain)
        // The kernel refuses loops, but this must end whatever it is given.
        known[chain] = [.accepted, .dropped]
        var ends: Set<End> = []
        for rule in table.chains[chain, default: []] + [Rule(action: .leave)] {
            let match = packet.match(rule.conditions)
            guard match != .no else { continue }
            var goesOn = match == .perhaps
            switch rule.action {
            case .carryOn: goesOn = true
            case .accept: ends.insert(.accepted)
            case .drop: ends.insert(.dropped)
            case .leave: ends.insert(.returned)
            case .unknown: ends.formUnion([.accepted, .dropped])
            case .goto(let target): ends.formUnion(walk(target))
            case .jump(let target):
                var inner = walk(target)
                if inner.remove(.returned) != nil { goesOn = true }
                ends.formUnion(inner)
            }
            if !goesOn { break }
        }
        known[chain] = ends
        return ends
    }
}
