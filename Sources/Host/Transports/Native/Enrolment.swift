import Access
import Basics
import EventLoop
import Posix
import Wire

/// Saves new devices on a worker, so that the loop never waits for the disk. It belongs to the loop.
final class Enrolment: @unchecked Sendable {
    /// Whoever holds a link must not be able to keep every worker busy.
    private static let limit = 4

    private let devices: DeviceService
    private let loop: Loop
    private let workers: Workers
    private var running: [ObjectIdentifier: (peer: Peer, then: () -> Void)] = [:]

    init(devices: DeviceService, loop: Loop, workers: Workers) {
        self.devices = devices
        self.loop = loop
        self.workers = workers
    }

    /// Gives an invited peer its role and its answer, then calls back. A request that finds no room is
    /// dropped, and its client repeats it.
    func start(_ request: PairingMessage, of peer: Peer, then: @escaping () -> Void) {
        guard case .invited(let invitation) = peer.role, running.count < Self.limit else { return }
        let (id, address) = (ObjectIdentifier(peer), peer.endpoint.address)
        let isStarted = workers.submit { [self] in
            let outcome = Result {
                try devices.redeem(
                    invitation, key: request.key, name: request.name, from: address, at: uptime())
            }
            loop.post { self.finish(id, with: outcome.mapError(Failure.init(wrapping:))) }
        }
        guard isStarted else { return }
        peer.role = .beingSaved
        running[id] = (peer, then)
    }

    private func finish(_ id: ObjectIdentifier, with outcome: Result<Int, Failure>) {
        guard let (peer, then) = running.removeValue(forKey: id) else { return }
        switch outcome {
        case .success(let player):
            (peer.role, peer.answer) = (.player(player), PairingAnswer(.paired))
        case .failure(let failure):
            let status: PairingAnswer.Status = failure.code == .unauthenticated ? .refused : .failed
            (peer.role, peer.answer) = (.turnedAway, PairingAnswer(status, reason: failure.message))
        }
        then()
    }
}
