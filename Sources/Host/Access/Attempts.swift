import Basics

/// Counts each address's failed attempts to pair, a minute at a time.
package struct Attempts {
    static let failuresPerMinute = 20
    static let addressLimit = 1024

    private var failures: [IPAddress: Int] = [:]
    private var minuteEnd = -Seconds.infinity

    package init() {}

    package mutating func admit(_ address: IPAddress, at now: Seconds) throws(Failure) {
        if now >= minuteEnd { failures = [:] }
        guard failures[address, default: 0] < Self.failuresPerMinute else {
            throw Failure(.busy, "Too many attempts to pair have failed. Wait a minute, then try again.")
        }
    }

    /// Addresses past the limit go uncounted, so that a flood of them locks nobody else out.
    package mutating func fail(_ address: IPAddress, at now: Seconds) {
        if failures.isEmpty { minuteEnd = now + 60 }
        if failures.count < Self.addressLimit || failures[address] != nil {
            failures[address, default: 0] += 1
        }
    }
}
