import Basics

/// A table of packet filter rules, as far as they bear on a packet that arrives. nftables and iptables both
/// translate to it.
package struct RuleTable: Sendable {
    enum Tool: Sendable {
        case nft(family: String)
        /// The command that edits the table.
        case iptables(String)
    }

    struct Entrance: Sendable {
        let chain: String
        let dropsByDefault: Bool
    }

    let tool: Tool
    let name: String
    /// Nil for both IPv4 and IPv6.
    let isIPv4: Bool?
    /// The chains that arriving packets start in. Each of them must let a packet pass.
    var entrances: [Entrance] = []
    var chains: [String: [Rule]] = [:]
}

struct Rule: Sendable {
    enum Action: Equatable, Sendable {
        case accept, drop, leave, carryOn
        case jump(String)
        case goto(String)
        case unknown
    }

    var conditions: [Condition] = []
    var action = Action.carryOn
}

enum Condition: Sendable {
    enum Field: Sendable {
        case family, transport, source, destination, sourcePort, port, interface, state, addressType, castType
    }

    enum Value: Sendable {
        case numbers(ClosedRange<UInt128>)
        /// In lower case, unless it names an interface. A last `*` stands for any ending.
        case word(String)
        case unknown
    }

    case oneOf(Field, [Value], negated: Bool = false)
    case always(Bool)
    case unknown

    static func equals(_ field: Field, _ word: String) -> Condition { .oneOf(field, [.word(word)]) }
}

extension Condition.Value {
    static func range(_ low: UInt128?, _ high: UInt128?) -> Self {
        guard let low, let high, low <= high else { return .unknown }
        return .numbers(low...high)
    }

    static func network(_ text: String) -> Self { Network(text).map { .numbers($0.bounds) } ?? .unknown }
}
