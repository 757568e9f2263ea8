import Basics
import Posix
import Store

/// Drives a state machine on a thread that exists only while there is something to run. Input is sent from the
/// caller's thread, so it waits for no wake-up.
final class Runner: Sendable {
    private struct Shared {
        var client: ClientStateMachine?
        var io: SystemIO?
        var isRunning = false
        /// When the thread will next look by itself.
        var wakeUp = Seconds.infinity
        var awaitingGoodbye: [@Sendable () -> Void] = []
    }

    let states = Broadcast(RemoteControl.State.menu, backlog: 1024)
    let feedback = Broadcast(RemoteControl.Feedback(), backlog: 1)
    private let shared = Monitor(Shared())
    private let deviceName: String?
    private let folder: DataFolder?

    init(deviceName: String?, folder: DataFolder?) {
        self.deviceName = deviceName
        self.folder = folder
    }

    var roundTrip: Seconds? { shared.update { $0.client?.connection?.roundTrip } }

    /// For what changes the state.
    func steer(_ body: (ClientStateMachine, Seconds) -> Void) {
        shared.update { shared in
            do throws(Errno) {
                let client = try prepare(&shared)
                body(client, uptime())
                publishFeedback(of: client)
                if shared.isRunning { return shared.io?.wakeup.signal() ?? () }
                guard !client.isIdle else { return }
                try spawnThread(named: "remote", run)
                shared.isRunning = true
            } catch {
                shared.client = nil
                states.send(.noService(RemoteControl.Problem(failure: Failure(lacking: error))))
            }
        }
    }

    /// For input, which disturbs the thread only if it brings a deadline forward.
    func feed(_ body: (ClientStateMachine, Seconds) -> Void) {
        shared.update { shared in
            guard let client = shared.client else { return }
            body(client, uptime())
            guard client.deadline < shared.wakeUp else { return }
            shared.wakeUp = client.deadline
            shared.io?.wakeup.signal()
        }
    }

    /// Calls back once the goodbyes that are under way are over, and every key is saved.
    func afterGoodbye(_ callback: @escaping @Sendable () -> Void) {
        let mustWait = shared.update { shared in
            guard shared.isRunning else { return false }
            shared.awaitingGoodbye.append(callback)
            shared.io?.wakeup.signal()
            return true
        }
        if !mustWait { callback() }
    }

    private func prepare(_ shared: inout Shared) throws(Errno) -> ClientStateMachine {
        if let client = shared.client { return client }
        let io = SystemIO(deviceName: deviceName, folder: folder, wakeup: try Wakeup())
        let client = ClientStateMachine(in: io, onChange: states.send)
        (shared.client, shared.io) = (client, io)
        return client
    }

    @Sendable private func run() {
        guard let io = shared.update({ $0.io }) else { return }
        while true {
            io.wakeup.clear()
            saveKeys(on: io)
            guard let (sockets, deadline) = shared.update({ step(&$0) }) else { return }
            _ = waitForAny(of: sockets + [io.wakeup.readEnd.raw], until: deadline)
        }
    }

    /// Returns what to wait for, or nil if the thread is to end.
    private func step(_ shared: inout Shared) -> (sockets: [Int32], deadline: Seconds)? {
        guard let client = shared.client else { return nil }
        client.advance(at: uptime())
        publishFeedback(of: client)
        guard client.unsaved.isEmpty else { return ([], 0) }
        if !client.isDeparting {
            for callback in exchange(&shared.awaitingGoodbye, with: []) { callback() }
        }
        shared.isRunning = !client.isIdle
        shared.wakeUp = client.deadline
        return shared.isRunning ? (client.sockets, shared.wakeUp) : nil
    }

    /// Outside the lock, so that callers never wait for the disk.
    private func saveKeys(on io: SystemIO) {
        guard let client = shared.update({ $0.client }) else { return }
        for (acceptance, route) in shared.update({ _ in exchange(&client.unsaved, with: []) }) {
            do { try io.remember(acceptance, of: route) } catch {
                let problem = RemoteControl.Problem(failure: Failure(wrapping: error))
                steer { client, now in
                    if client.connection?.acceptance == acceptance {
                        client.leave(for: .disconnected(problem), at: now)
                    }
                }
            }
        }
    }

    func publishFeedback(of client: ClientStateMachine) {
        let news = client.connection?.acknowledgement.map {
            RemoteControl.Feedback(
                gamepad: Int($0.gamepad), strongRumble: Double($0.strongRumble) / 255,
                weakRumble: Double($0.weakRumble) / 255)
        }
        feedback.send(news ?? RemoteControl.Feedback())
    }
}
