import Basics

/// Who has asked for which slots. They are known by socket, because Dolphin gives all of its sockets one id.
struct Subscribers: Sendable {
    /// Dolphin opens four new sockets whenever it looks for devices, and the old ones take a while to lapse.
    static var limit: Int { 32 }
    /// The protocol has no goodbye.
    static var lease: Seconds { 5 }

    struct Subscriber {
        let endpoint: Endpoint
        /// For each slot.
        var expiry = SIMD4<Seconds>(repeating: -.infinity)
        var counter: UInt32
    }

    private var all: [Subscriber] = []
    /// Where a newcomer's count starts, so that one who lapsed and came back never sees it fall.
    private var sent: UInt32 = 0

    init() { all.reserveCapacity(Self.limit) }

    func isWatched(_ slot: Int, at now: Seconds) -> Bool { all.contains { $0.expiry[slot] > now } }

    /// True if this begins a subscription; false if it renews one, or there is no room.
    mutating func add(_ endpoint: Endpoint, to slot: Int, at now: Seconds) -> Bool {
        all.removeAll { $0.expiry.max() <= now }
        let index = all.firstIndex { $0.endpoint == endpoint } ?? all.count
        guard index < Self.limit else { return false }
        if index == all.count { all.append(Subscriber(endpoint: endpoint, counter: sent)) }
        return exchange(&all[index].expiry[slot], with: now + Self.lease) <= now
    }

    /// Counts a packet for each subscriber of the slot, and has it sent.
    mutating func serve(_ slot: Int, at now: Seconds, _ send: (Subscriber) -> Void) {
        for index in all.indices where all[index].expiry[slot] > now {
            sent &+= 1
            all[index].counter &+= 1
            send(all[index])
        }
    }
}
