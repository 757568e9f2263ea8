import Basics
import Engine

/// Hands requests' work to the workers, leaving enough of them that the owner can always revoke a device.
/// It belongs to the loop.
final class Errands: @unchecked Sendable {
    private static let limit = Workers.limit / 2
    private static let limitPerOwner = 8

    private struct LoopBound<Value>: @unchecked Sendable {
        let value: Value
    }

    private let loop: Loop
    private let workers: Workers
    private var owners: [String] = []

    init(loop: Loop, workers: Workers) {
        self.loop = loop
        self.workers = workers
    }

    /// `finish` is called once, on the loop.
    func run<Value: Sendable>(
        for owner: String, _ work: @escaping @Sendable () throws -> Value,
        finish: @escaping (Result<Value, Failure>) -> Void
    ) {
        let finish = LoopBound(value: finish)
        let hasRoom = owners.count < Self.limit && owners.count { $0 == owner } < Self.limitPerOwner
        let hasStarted =
            hasRoom
            && workers.submit { [self] in
                let outcome = Result(catching: work).mapError(Failure.init(wrapping:))
                loop.post { [self] in
                    if let index = owners.firstIndex(of: owner) { owners.remove(at: index) }
                    finish.value(outcome)
                }
            }
        guard hasStarted else {
            let busy = "Too many commands are running, so this one did nothing. Try again in a moment."
            return finish.value(.failure(Failure(.busy, busy)))
        }
        owners.append(owner)
    }
}
