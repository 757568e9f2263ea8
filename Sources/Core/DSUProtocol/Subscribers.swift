import Basics

/// An emulator's socket, and a bit for each slot that it has asked for.
package struct Subscription: Equatable, Sendable {
    package let endpoint: Endpoint
    package let slots: UInt8

    package init(_ endpoint: Endpoint, slots: UInt8) { (self.endpoint, self.slots) = (endpoint, slots) }
}

/// Who has asked for which slots. They are known by socket, because Dolphin gives all of its sockets one id.
struct Subscribers: Sendable {
    /// Dolphin opens four new sockets whenever it looks for devices, and the old ones take a while to lapse.
    static var limit: Int { 32 }
    /// The protocol has no goodbye. Cemu asks again only in answer to a packet, so this counts from the first packet
    /// that went unanswered, and not while there is nothing to send.
    static var lease: Seconds { 5 }

    struct Subscriber {
        let endpoint: Endpoint
        /// For each slot. It is infinite while no packet is unanswered.
        var expiry = SIMD4<Seconds>(repeating: -.infinity)
        var heardAt: Seconds
        var counter: UInt32
    }

    /// Counts the subscriptions that have begun.
    private(set) var begun = 0
    private var all: [Subscriber] = []
    /// Where a newcomer's count starts, so that one who lapsed and came back never sees it fall.
    private var sent: UInt32 = 0

    init() { all.reserveCapacity(Self.limit) }

    func isWatched(_ slot: Int, at now: Seconds) -> Bool { all.contains { $0.expiry[slot] > now } }

    func current(at now: Seconds) -> [Subscription] {
        all.map { each in
            Subscription(
                each.endpoint,
                slots: (0..<Slot.count).reduce(0) { $0 | (each.expiry[$1] > now ? 1 << $1 : 0) })
        }.filter { $0.slots != 0 }
    }

    /// True if this begins a subscription; false if it renews one, or there is no room.
    mutating func add(_ endpoint: Endpoint, to slot: Int, at now: Seconds) -> Bool {
        all.removeAll { $0.expiry.max() <= now }
        if !all.contains(where: { $0.endpoint == endpoint }) {
            guard makeRoom(at: now) else { return false }
            all.append(Subscriber(endpoint: endpoint, heardAt: now, counter: sent))
        }
        guard let index = all.firstIndex(where: { $0.endpoint == endpoint }) else { return false }
        all[index].heardAt = now
        let isNew = exchange(&all[index].expiry[slot], with: .infinity) <= now
        if isNew { begun += 1 }
        return isNew
    }

    /// Counts a packet for each subscriber of the slot, and has it sent.
    mutating func serve(_ slot: Int, at now: Seconds, _ send: (Subscriber) -> Void) {
        for index in all.indices where all[index].expiry[slot] > now {
            sent &+= 1
            all[index].counter &+= 1
            all[index].expiry[slot] = min(all[index].expiry[slot], now + Self.lease)
            send(all[index])
        }
    }

    /// One that waits for an empty slot never lapses, so the quietest gives way.
    private mutating func makeRoom(at now: Seconds) -> Bool {
        guard all.count == Self.limit else { return true }
        guard let quietest = all.indices.min(by: { all[$0].heardAt < all[$1].heardAt }),
            all[quietest].heardAt + Self.lease <= now
        else { return false }
        all.remove(at: quietest)
        return true
    }
}
