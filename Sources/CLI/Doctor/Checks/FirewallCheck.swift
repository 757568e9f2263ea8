import Basics
import Daemon
import Glibc

/// A program that manages the kernel's rules. Whether one is on can be seen without root; the rules cannot.
enum Firewall: String, CaseIterable {
    case ufw, firewalld

    static func finding(for link: LinkFacts, in situation: Situation) -> Finding {
        let ports = situation.setup.ports.filter { $0.number != 0 }
        guard !ports.isEmpty else {
            return .note(.firewall, "Not checked, since the ports are not chosen yet.")
        }
        guard link.holder != nil, !link.address.isLoopback else {
            return .note(.firewall, "Not checked, since links name no address on a network.")
        }
        let listed = ports.map(\.description).joined(separator: " and ")
        // What has reached the host says nothing about other ports that the doctor was given.
        let reached = situation.running.flatMap { $0.ports == situation.setup.ports ? $0.reached : nil }
        let arrivals = reached.map {
            "\($0 ? "Another machine" : "No phone or other machine") has reached the host since it started."
        }
        let active = allCases.filter(\.isOn)
        guard active.isEmpty else {
            let sentences = active.map { "\($0.rawValue) is on, and may block \(listed)." }
            return .note(
                .firewall, (sentences + [arrivals].compactMap { $0 }).joined(separator: " "),
                fix: "If a phone cannot connect, open the ports:",
                run: active.flatMap { ports.flatMap($0.commands) })
        }
        let message = arrivals ?? "Neither ufw nor firewalld is on. Other rules were not checked."
        guard reached == false else { return .ok(.firewall, message) }
        return .note(
            .firewall, message,
            fix: "If one has tried, allow \(listed) in any firewall, and check that the phone is on the same "
                + "network and that the router does not keep Wi-Fi clients apart.")
    }

    private var isOn: Bool {
        switch self {
        case .ufw: lines(of: "/etc/ufw/ufw.conf").contains("ENABLED=yes")
        case .firewalld: access("/run/firewalld", F_OK) == 0
        }
    }

    private func commands(toOpen port: Port) -> [String] {
        let named = "\(port.number)/\(port.transport.rawValue)"
        return switch self {
        case .ufw: ["sudo ufw prepend allow \(named)"]
        // Twice, because a reload would throw away other rules that are not permanent.
        case .firewalld: ["", "--permanent "].map { "sudo firewall-cmd \($0)--add-port=\(named)" }
        }
    }
}
