import Basics
import Daemon
import EventLoop
import Glibc
import HTTP
import Posix

extension Port {
    /// Binds the port as the host would, and lets it go at once.
    func finding(in situation: Situation) -> Finding {
        if situation.running?.ports.contains(self) == true {
            return .ok(.ports, "The host listens on \(self).")
        }
        var endpoint = situation.setup.udp
        endpoint.port = number
        do {
            switch transport {
            case .udp: _ = try DatagramSocket(binding: endpoint)
            case .tcp: _ = try Listener(on: endpoint)
            }
            return .ok(.ports, number == 0 ? "\(self) picks a free port." : "\(self) is free.")
        } catch {
            guard (error.underlying as? Errno)?.code == EADDRINUSE else { return .problem(.ports, error) }
            if case .unreachable = situation.host {
                return .note(.ports, "\(self) is in use, perhaps by that host.")
            }
            let (option, flag) = transport == .tcp ? ("--web-port", "t") : ("--port", "u")
            return .problem(
                .ports, "\(self) is in use by another program, or by a host on another data folder.",
                fix: "Stop that, or give the host another port with \(option). This names the program:",
                run: ["sudo ss -\(flag)anp sport = :\(number)"])
        }
    }
}
