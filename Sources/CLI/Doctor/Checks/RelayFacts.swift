import Basics

package struct RelayFacts: Sendable {
    package enum State: Sendable {
        case ready
        /// Closed, with no timer to open it.
        case heldClosed
        case secretUnwanted
        case failed(Failure)
        /// Its address is outside the private and local networks.
        case outside
        /// Only a host knows it, and holds no connection to it.
        case unknown
    }

    /// What is saved, but for the secret.
    package struct Address: Sendable {
        let host: String
        let port: Int
        let uid: String
        let channel: Int
        let ms: Int
        let cooldownMs: Int

        package init(host: String, port: Int, uid: String, channel: Int, ms: Int, cooldownMs: Int) {
            (self.host, self.port, self.uid) = (host, port, uid)
            (self.channel, self.ms, self.cooldownMs) = (channel, ms, cooldownMs)
        }
    }

    let name: String
    let address: Address
    let state: State

    package init(name: String, address: Address, state: State) {
        (self.name, self.address, self.state) = (name, address, state)
    }

    /// `relays` is nil if the list could not be read.
    package static func findings(for relays: [RelayFacts]?) -> [Finding] {
        guard let relays else { return [.note(.relays, "Not checked, since they are kept in the database.")] }
        return relays.isEmpty ? [.ok(.relays, "None is saved.")] : relays.map(\.finding)
    }

    private var finding: Finding {
        // A name may look like an option.
        let operand = (name.hasPrefix("-") ? "-- " : "") + name.shellWord
        let status = ["tiltwire relay status \(operand)"]
        let daemon = "--host \(address.host.shellWord) --port \(address.port)"
        let add =
            "tiltwire relay add \(daemon) --uid \(address.uid.shellWord) --channel \(address.channel) "
            + "--ms \(address.ms) --cooldown-ms \(address.cooldownMs)"
        switch state {
        case .ready:
            return .ok(.relays, "\(name.quoted) answers at \(address.host.printable). It was not switched.")
        case .heldClosed:
            return .note(
                .relays, "\(name.quoted) is closed and no timer will open it, so pulses are refused.",
                fix: "Unless that is meant, open it:", run: ["tiltwire relay set \(operand) off"])
        case .outside:
            return .note(
                .relays, "\(name.quoted) is outside the private and local networks, so it was not contacted.",
                fix: "To ask it, without a pulse:", run: status)
        case .unknown:
            return .note(
                .relays, "The host is not connected to \(name.quoted) at the moment.",
                fix: "To ask it, without a pulse:", run: status)
        case .secretUnwanted:
            return .problem(
                .relays, "\(name.quoted) is saved with a secret, but its Brick Daemon takes none.",
                fix: "Save it again without:", run: ["tiltwire relay remove \(operand)", "\(add) \(operand)"])
        case .failed(let failure):
            let message = "\(name.quoted): \(failure.cause)"
            switch failure.code {
            case .unauthenticated:
                return .problem(
                    .relays, message,
                    fix: "Put the daemon's secret in a file named SECRET, and save it again:",
                    run: ["\(add) --replace --secret-file SECRET \(operand)"])
            case .notFound:
                return .problem(.relays, message, fix: failure.cure, run: ["tiltwire relay scan \(daemon)"])
            case .unreachable:
                return .problem(.relays, message, fix: failure.cure + " Then ask it again:", run: status)
            default:
                return .problem(.relays, message, fix: failure.cure)
            }
        }
    }
}
