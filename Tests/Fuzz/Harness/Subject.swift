import Basics

/// A parser, and the code that acts on what it reads.
struct Subject: Sendable, CustomStringConvertible {
    static let all = [classic, frames, http, stun, sctp, dsu, tinkerforge, csv, profiles, arguments]

    let name: String
    /// Good inputs to start from. `run` returns true for each.
    let seeds: [[UInt8]]
    /// Throws if a promise is broken. True if the input got past the parser, and had an effect.
    let run: @Sendable ([UInt8]) throws -> Bool

    var description: String { name }
}

struct BrokenPromise: Error {
    let promise: String
}

func check(_ isKept: Bool, _ promise: @autoclosure () -> String) throws {
    if !isKept { throw BrokenPromise(promise: promise()) }
}

/// Nil if the input is refused, which takes a message that is safe to show on a terminal.
func unlessRefused<Value>(_ read: () throws -> Value) throws -> Value? {
    do {
        return try read()
    } catch let failure as Failure {
        try check(failure.message == failure.message.printable, "Printable: \(failure.message.printable)")
        return nil
    }
}
