import Basics

package struct PortFacts: Sendable {
    package enum State: Sendable {
        case free
        case ours
        case taken
        case refused(Failure)
    }

    let port: Port
    let state: State

    package init(_ port: Port, _ state: State) {
        self.port = port
        self.state = state
    }

    package func finding(in situation: Situation) -> Finding {
        switch state {
        case .free:
            return .ok(.ports, port.number == 0 ? "\(port) picks a free port." : "\(port) is free.")
        case .ours:
            return .ok(.ports, "The host listens on \(port).")
        case .refused(let failure):
            return .problem(.ports, failure.cause, fix: failure.cure)
        case .taken:
            if case .unreachable = situation.host {
                return .note(.ports, "\(port) is in use, perhaps by that host.")
            }
            let (option, flag) = port.transport == .tcp ? ("--web-port", "t") : ("--port", "u")
            return .problem(
                .ports, "\(port) is in use by another program, or by a host on another data folder.",
                fix: "Stop that, or give the host another port with \(option). This names the program:",
                run: ["sudo ss -\(flag)anp sport = :\(port.number)"])
        }
    }
}
