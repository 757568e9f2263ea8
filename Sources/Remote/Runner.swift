import Basics
import Posix
import Store

/// Drives a journey on a thread that exists only while there is something to run. Input is sent from the
/// caller's thread, so it waits for no wake-up.
final class Runner: Sendable {
    private struct Shared {
        var journey: Journey?
        var machine: Machine?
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

    var roundTrip: Seconds? { shared.update { $0.journey?.link?.roundTrip } }

    /// For what changes the state.
    func steer(_ body: (Journey, Seconds) -> Void) {
        shared.update { shared in
            do throws(Errno) {
                let journey = try prepare(&shared)
                body(journey, uptime())
                publishFeedback(of: journey)
                if shared.isRunning { return shared.machine?.doorbell.ring() ?? () }
                guard !journey.isIdle else { return }
                try spawnThread(named: "remote", run)
                shared.isRunning = true
            } catch {
                shared.journey = nil
                states.send(.noService(RemoteControl.Problem(failure: Failure(lacking: error))))
            }
        }
    }

    /// For input, which disturbs the thread only if it brings a deadline forward.
    func feed(_ body: (Journey, Seconds) -> Void) {
        shared.update { shared in
            guard let journey = shared.journey else { return }
            body(journey, uptime())
            guard journey.deadline < shared.wakeUp else { return }
            shared.wakeUp = journey.deadline
            shared.machine?.doorbell.ring()
        }
    }

    /// Calls back once the goodbyes that are under way are over, and every key is saved.
    func afterGoodbye(_ callback: @escaping @Sendable () -> Void) {
        let mustWait = shared.update { shared in
            guard shared.isRunning else { return false }
            shared.awaitingGoodbye.append(callback)
            shared.machine?.doorbell.ring()
            return true
        }
        if !mustWait { callback() }
    }

    private func prepare(_ shared: inout Shared) throws(Errno) -> Journey {
        if let journey = shared.journey { return journey }
        let machine = Machine(deviceName: deviceName, folder: folder, doorbell: try Doorbell())
        let journey = Journey(in: machine, onChange: states.send)
        (shared.journey, shared.machine) = (journey, machine)
        return journey
    }

    @Sendable private func run() {
        guard let machine = shared.update({ $0.machine }) else { return }
        while true {
            machine.doorbell.silence()
            saveKeys(on: machine)
            guard let (sockets, deadline) = shared.update({ step(&$0) }) else { return }
            _ = waitForAny(of: sockets + [machine.doorbell.chime.raw], until: deadline)
        }
    }

    /// Returns what to wait for, or nil if the thread is to end.
    private func step(_ shared: inout Shared) -> (sockets: [Int32], deadline: Seconds)? {
        guard let journey = shared.journey else { return nil }
        journey.advance(at: uptime())
        publishFeedback(of: journey)
        guard journey.unsaved.isEmpty else { return ([], 0) }
        if !journey.isDeparting {
            for callback in exchange(&shared.awaitingGoodbye, with: []) { callback() }
        }
        shared.isRunning = !journey.isIdle
        shared.wakeUp = journey.deadline
        return shared.isRunning ? (journey.sockets, shared.wakeUp) : nil
    }

    /// Outside the lock, so that callers never wait for the disk.
    private func saveKeys(on machine: Machine) {
        guard let journey = shared.update({ $0.journey }) else { return }
        for (acceptance, route) in shared.update({ _ in exchange(&journey.unsaved, with: []) }) {
            do { try machine.remember(acceptance, of: route) } catch {
                let problem = RemoteControl.Problem(failure: Failure(wrapping: error))
                steer { journey, now in
                    if journey.link?.acceptance == acceptance {
                        journey.leave(for: .disconnected(problem), at: now)
                    }
                }
            }
        }
    }

    func publishFeedback(of journey: Journey) {
        let news = journey.link?.acknowledgement.map {
            RemoteControl.Feedback(
                gamepad: Int($0.gamepad), strongRumble: Double($0.strongRumble) / 255,
                weakRumble: Double($0.weakRumble) / 255)
        }
        feedback.send(news ?? RemoteControl.Feedback())
    }
}
