import Basics

/// Hands work to a share of the workers. The shares leave enough of them that the command line can always
/// revoke a device. It belongs to the loop.
package final class WorkerQuota: @unchecked Sendable {
    /// It travels with the work, and is opened only once it is back on the loop.
    private struct LoopBound<Value>: @unchecked Sendable {
        let value: Value
    }

    private let loop: Loop
    private let workers: Workers
    private let limit: Int
    private var owners: [AnyHashable] = []

    /// One owner may have half of `limit`.
    package init(limit: Int, loop: Loop, workers: Workers) {
        self.limit = limit
        self.loop = loop
        self.workers = workers
    }

    /// `finish` is called once, on the loop.
    package func run<Value: Sendable>(
        for owner: some Hashable & Sendable, _ work: @escaping @Sendable () throws -> Value,
        finish: @escaping (Result<Value, Failure>) -> Void
    ) {
        loop.requireOwnThread()
        let finish = LoopBound(value: finish)
        let hasRoom = owners.count < limit && owners.count { $0 == AnyHashable(owner) } < limit / 2
        let hasStarted =
            hasRoom
            && workers.submit { [self] in
                let outcome = Result(catching: work).mapError(Failure.init(wrapping:))
                loop.post { [self] in
                    if let index = owners.firstIndex(of: owner) { owners.remove(at: index) }
                    finish.value(outcome)
                }
            }
        guard hasStarted else { return finish.value(.failure(Workers.busy)) }
        owners.append(owner)
    }
}
