import CEvdev

/// A key or a mouse button, by its evdev code.
package struct KeyCode: Hashable, Sendable, CustomStringConvertible {
    static let count = Int(KEY_CNT)

    package let raw: UInt16

    package init(raw: UInt16) { self.raw = raw }

    /// Takes a name such as `KEY_A` or `BTN_LEFT`, in any letter case.
    package init?(name: String) {
        guard let raw = UInt16(exactly: libevdev_event_code_from_name(UInt32(EV_KEY), name.uppercased()))
        else {
            return nil
        }
        self.raw = raw
    }

    var isMouseButton: Bool { (BTN_LEFT...BTN_MIDDLE).contains(Int32(raw)) }

    package var description: String {
        libevdev_event_code_get_name(UInt32(EV_KEY), UInt32(raw)).map { String(cString: $0) } ?? "key \(raw)"
    }
}
