/// What is stored of a request that came with an idempotency key.
package struct Receipt: Sendable {
    /// A hash of the command and its arguments.
    package let request: [UInt8]
    /// JSON; nil until the command has ended, and for good if the host ended first.
    package let answer: [UInt8]?
    package let hasFailed: Bool
}

extension Database {
    package func receipt(token: Int, key: String) throws -> Receipt? {
        try rows("SELECT request, answer, has_failed FROM receipts WHERE token = ? AND key = ?", token, key) {
            Receipt(request: $0[0], answer: $0[1], hasFailed: ($0[2] as Int) != 0)
        }.first
    }

    /// How many receipts the token has, and the size of their answers.
    package func receiptTotals(token: Int) throws -> (count: Int, bytes: Int) {
        try rows("SELECT count(*), total(length(answer)) FROM receipts WHERE token = ?", token) {
            (count: $0[0] as Int, bytes: $0[1] as Int)
        }[0]
    }

    /// `time` is in seconds since 1970.
    package func openReceipt(token: Int, key: String, request: [UInt8], at time: Int) throws {
        try run(
            "INSERT INTO receipts (token, key, made_at, request) VALUES (?, ?, ?, ?)", token, key, time,
            request)
    }

    package func closeReceipt(token: Int, key: String, answer: [UInt8], hasFailed: Bool) throws {
        try run(
            "UPDATE receipts SET answer = ?, has_failed = ? WHERE token = ? AND key = ?", answer,
            hasFailed ? 1 : 0, token, key)
    }

    package func removeReceipt(token: Int, key: String) throws {
        try run("DELETE FROM receipts WHERE token = ? AND key = ?", token, key)
    }

    /// For a clock that has jumped by `seconds`, to `now`.
    package func redateReceipts(by seconds: Int, notAfter now: Int) throws {
        try run("UPDATE receipts SET made_at = min(made_at + ?, ?)", seconds, now)
    }

    package func removeReceipts(madeBefore time: Int) throws {
        try run("DELETE FROM receipts WHERE made_at < ?", time)
    }
}
