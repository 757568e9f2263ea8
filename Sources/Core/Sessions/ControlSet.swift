/// A set of controls that needs no allocation.
struct ControlSet: Equatable, Sendable {
    private(set) var words = SIMD4<UInt64>.zero

    subscript(control: UInt8) -> Bool {
        get { words[Int(control / 64)] >> (control % 64) & 1 == 1 }
        set { if newValue != self[control] { words[Int(control / 64)] ^= 1 << (control % 64) } }
    }

    var isEmpty: Bool { words == .zero }

    func subtracting(_ other: ControlSet) -> ControlSet { ControlSet(words: words & ~other.words) }

    mutating func popFirst() -> UInt8? {
        for index in 0..<4 where words[index] != 0 {
            let control = UInt8(index * 64 + words[index].trailingZeroBitCount)
            self[control] = false
            return control
        }
        return nil
    }
}
