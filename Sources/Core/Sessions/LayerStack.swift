/// The layers that are active, in the order in which they became so. They are numbered from 1.
struct LayerStack: Sendable {
    /// Four bits for each, with the newest lowest.
    private(set) var packed: UInt32 = 0
    private var holders = SIMD8<UInt16>.zero

    /// A layer stays until the last binding that holds it lets go.
    mutating func hold(_ layer: Int, _ isDown: Bool) {
        holders[layer - 1] = isDown ? holders[layer - 1] + 1 : holders[layer - 1] - 1
        guard holders[layer - 1] == (isDown ? 1 : 0) else { return }
        var rest: UInt32 = 0
        for shift in stride(from: 28, through: 0, by: -4) {
            let other = packed >> UInt32(shift) & 15
            if other != 0, other != layer { rest = rest << 4 | other }
        }
        packed = isDown ? rest << 4 | UInt32(layer) : rest
    }

    func newest(where matches: (Int) -> Bool) -> Int? {
        var rest = packed
        while rest != 0 {
            if matches(Int(rest & 15)) { return Int(rest & 15) }
            rest >>= 4
        }
        return nil
    }
}
