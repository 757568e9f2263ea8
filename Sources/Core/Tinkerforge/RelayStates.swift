import Basics

/// What one daemon's connection means for each of the relays that share it.
package struct RelayStates: Sendable {
    package var targets: [RelayTarget]

    private var connection = DaemonState.connecting
    private var devices: [Identity] = []
    /// The relay that was being spoken to when the connection failed. The others may well be sound.
    private var suspect: (uid: UID, fault: DaemonFault)?
    /// By label.
    private var told: [String: DaemonState] = [:]
    private var logged: [String: String] = [:]

    package init(targets: [RelayTarget]) { self.targets = targets }

    package subscript(uid: UID) -> DaemonState {
        if let suspect, suspect.uid == uid { return .failed(suspect.fault) }
        guard connection == .ready else { return connection }
        guard let device = devices.first(where: { $0.uid == uid }) else {
            return .failed(.unknownDevice(uid))
        }
        return device.relay == nil ? .failed(.notARelay(device)) : .ready
    }

    package var hasReady: Bool { targets.contains { self[$0.uid] == .ready } }

    /// Takes in a connection that is or was ready.
    package mutating func follow(_ daemon: DaemonStateMachine) {
        (connection, devices, suspect) = (daemon.state, daemon.devices, nil)
        if case .failed(let fault) = daemon.state, let device = daemon.device {
            (connection, suspect) = (.connecting, (device.uid, fault))
        }
    }

    /// Retries in the background leave a failure standing, so that its cause stays on the screen.
    package mutating func attempt(is state: DaemonState) {
        switch (connection, state) {
        case (_, .failed): (connection, suspect) = (state, nil)
        case (.failed, _), (.ready, _): break
        default: connection = state
        }
    }

    /// For a retry that someone has asked for, and so wants to see.
    package mutating func retry() { (connection, suspect) = (.connecting, nil) }

    /// Nil if no relay's state has changed since the last call; otherwise the lines to log, which may be none.
    package mutating func takeNews() -> [String]? {
        let (toldBefore, loggedBefore) = (told, logged)
        (told, logged) = ([:], [:])
        var lines: [String] = []
        for target in targets {
            let (label, state) = (target.label, self[target.uid])
            let line: String? =
                switch state {
                case .ready: "\(label) is connected."
                case .failed(let fault):
                    "\(label) is not connected, and will be retried. \(fault.failure(at: target.daemon.address))"
                default: loggedBefore[label]
                }
            if let line, line != loggedBefore[label] { lines.append(line) }
            (told[label], logged[label]) = (state, line)
        }
        return told == toldBefore ? nil : lines
    }
}
