import Basics

/// Reads any bytes as a scenario: one byte of set-up, then steps of four bytes and their content.
struct Script {
    struct Step {
        /// What happens, and to whom. Each subject gives them its own meaning.
        var action: UInt8 = 0
        var actor: UInt8 = 0
        /// Its square is the milliseconds that pass first, which reaches both sides of every time-out.
        var wait: UInt8 = 3
        var bytes: [UInt8] = []

        var pause: Seconds { Seconds(wait) * Seconds(wait) / 1000 }
    }

    let setup: UInt8
    private(set) var steps: [Step] = []

    init(_ input: [UInt8]) {
        setup = input.first ?? 0
        var rest = input.dropFirst()
        while rest.count >= 4 {
            let head = Array(rest.prefix(4))
            // The longest length takes all that is left.
            let bytes = rest.dropFirst(4).prefix(head[3] == .max ? .max : Int(head[3]))
            steps.append(Step(action: head[0], actor: head[1], wait: head[2], bytes: Array(bytes)))
            rest = rest.dropFirst(4 + bytes.count)
        }
    }

    static func input(setup: UInt8, _ steps: [Step]) -> [UInt8] {
        [setup] + steps.flatMap { [$0.action, $0.actor, $0.wait, UInt8($0.bytes.count)] + $0.bytes }
    }
}

extension Array {
    subscript(wrapping index: UInt8) -> Element { self[Int(index) % count] }

    func pieces(of size: Int) -> [[Element]] {
        stride(from: 0, to: count, by: size).map { Array(self[$0...].prefix(size)) }
    }
}

extension [UInt8] {
    /// As much of the number as fits.
    mutating func overwrite(at offset: Int, with number: UInt32) {
        for place in 0..<4 where offset + place < count {
            self[offset + place] = UInt8(truncatingIfNeeded: number >> (8 * place))
        }
    }
}
