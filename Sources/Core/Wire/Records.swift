/// The optional parts at the end of a frame or an acknowledgement. Each is a type, a length and that many bytes, so
/// a reader can pass over those that it does not know. The bytes must outlive it.
package struct Records {
    package let bytes: UnsafeRawBufferPointer

    /// The first of that type. One that is cut short ends the search.
    package subscript(type: UInt8) -> UnsafeRawBufferPointer? {
        var start = 0
        while let end = end(ofRecordAt: start) {
            if bytes[start] == type { return UnsafeRawBufferPointer(rebasing: bytes[start + 2..<end]) }
            start = end
        }
        return nil
    }

    /// Whether the last record ends where the bytes do.
    @inline(never)
    var isWhole: Bool {
        var start = 0
        while let end = end(ofRecordAt: start) { start = end }
        return start == bytes.count
    }

    private func end(ofRecordAt start: Int) -> Int? {
        guard start + 2 <= bytes.count else { return nil }
        let end = start + 2 + Int(bytes[start + 1])
        return end <= bytes.count ? end : nil
    }
}
