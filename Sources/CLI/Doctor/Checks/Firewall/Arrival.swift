import Basics

/// The first packet from any phone on the link's network.
struct Arrival {
    enum Match {
        case no, perhaps, yes
    }

    private static let clientPorts: ClosedRange<UInt128> = 32768...65535

    let port: Port
    let address: IPAddress
    let holder: LinkFacts.Holder

    func match(_ conditions: [Condition]) -> Match {
        let matches = conditions.map(match)
        return matches.contains(.no) ? .no : matches.contains(.perhaps) ? .perhaps : .yes
    }

    private func match(_ condition: Condition) -> Match {
        switch condition {
        case .unknown:
            return .perhaps
        case .always(let holds):
            return holds ? .yes : .no
        case .oneOf(let field, let values, let negated):
            let matches = values.map { match(field, $0) }
            if matches.contains(.yes) { return negated ? .no : .yes }
            return matches.contains(.perhaps) ? .perhaps : negated ? .yes : .no
        }
    }

    private func match(_ field: Condition.Field, _ value: Condition.Value) -> Match {
        switch (value, field) {
        case (.numbers(let range), _):
            guard let own = numbers(of: field) else { return .perhaps }
            return own.clamped(to: range) == own ? .yes : own.overlaps(range) ? .perhaps : .no
        case (.word(let word), .interface) where word.hasSuffix("*"):
            return holder.name.hasPrefix(word.dropLast()) ? .yes : .no
        case (.word(let word), _):
            return words(of: field).map { $0.contains(word) ? .yes : .no } ?? .perhaps
        case (.unknown, _):
            return .perhaps
        }
    }

    private func numbers(of field: Condition.Field) -> ClosedRange<UInt128>? {
        switch field {
        case .source: holder.network.bounds
        case .destination: address.bits...address.bits
        case .sourcePort: Self.clientPorts
        case .port: UInt128(port.number)...UInt128(port.number)
        case .transport: port.transport == .tcp ? 6...6 : 17...17
        default: nil
        }
    }

    private func words(of field: Condition.Field) -> [String]? {
        switch field {
        case .family: [address.isIPv4 ? "ipv4" : "ipv6"]
        case .transport: [port.transport.rawValue]
        case .interface: [holder.name]
        case .state: ["new"]
        case .addressType: ["local"]
        case .castType: ["host", "unicast"]
        default: nil
        }
    }
}
