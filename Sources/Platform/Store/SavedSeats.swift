/// A player's number, as it is kept over a restart.
package struct SavedSeat: Sendable {
    package let number: Int
    package let device: Int
    /// In seconds since 1970. Nil while they play.
    package let keptUntil: Int?

    package init(number: Int, device: Int, keptUntil: Int?) {
        (self.number, self.device, self.keptUntil) = (number, device, keptUntil)
    }
}

extension Database {
    /// One for each device, which is its lowest.
    package func savedSeats() throws -> [SavedSeat] {
        try rows("SELECT min(number), device, kept_until FROM seats GROUP BY device") {
            SavedSeat(number: $0[0], device: $0[1], keptUntil: $0[2])
        }
    }

    package func save(seats: [SavedSeat]) throws {
        try transaction {
            try run("DELETE FROM seats")
            for seat in seats {
                try run("INSERT INTO seats VALUES (?, ?, ?)", seat.number, seat.device, seat.keptUntil)
            }
        }
    }
}
