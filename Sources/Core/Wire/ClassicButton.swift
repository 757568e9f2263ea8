/// One of the classic remote's sixteen buttons, A to P.
package struct ClassicButton: Hashable, Sendable, CaseIterable {
    /// 0 for A, up to 15 for P.
    package let index: Int

    package static let allCases = (0..<16).map(ClassicButton.init(index:))

    private init(index: Int) { self.index = index }

    /// The ids count as if hexadecimal were decimal: 0x09 is followed by 0x10.
    package init?(id: UInt8) {
        guard id <= 0x15, id & 0xf < 10 else { return nil }
        index = Int(id >> 4) * 10 + Int(id & 0xf)
    }

    /// In either letter case.
    package init?(letter: Character) {
        guard let ascii = letter.asciiValue, letter.isLetter else { return nil }
        index = Int(ascii & 0x1f) - 1
        guard index < 16 else { return nil }
    }

    package var id: UInt8 { UInt8((index / 10) << 4 | index % 10) }
    package var letter: Character { Character(Unicode.Scalar(UInt8(ascii: "A") + UInt8(index))) }
}
