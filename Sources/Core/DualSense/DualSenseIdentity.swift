import Basics

/// What a DualSense on Bluetooth tells about itself. SDL 2 would read no motion from a virtual one on USB.
package struct DualSenseIdentity: Sendable {
    package static let vendor: UInt32 = 0x054c
    package static let product: UInt32 = 0x0ce6

    package static let descriptor: [UInt8] = [
        // A game pad.
        0x05, 0x01, 0x09, 0x05, 0xA1, 0x01,
        // Input 1 is never sent, but Wine rewrites the full report into it. First come the sticks.
        0x85, 0x01, 0x09, 0x30, 0x09, 0x31, 0x09, 0x32, 0x09, 0x35,
        0x15, 0x00, 0x26, 0xFF, 0x00, 0x75, 0x08, 0x95, 0x04, 0x81, 0x02,
        // The hat.
        0x09, 0x39, 0x15, 0x00, 0x25, 0x07, 0x35, 0x00, 0x46, 0x3B, 0x01, 0x65, 0x14,
        0x75, 0x04, 0x95, 0x01, 0x81, 0x42, 0x65, 0x00, 0x45, 0x00,
        // Fourteen buttons, and padding.
        0x05, 0x09, 0x19, 0x01, 0x29, 0x0E, 0x25, 0x01, 0x75, 0x01, 0x95, 0x0E, 0x81, 0x02,
        0x75, 0x06, 0x95, 0x01, 0x81, 0x01,
        // The triggers.
        0x05, 0x01, 0x09, 0x33, 0x09, 0x34, 0x26, 0xFF, 0x00, 0x75, 0x08, 0x95, 0x02, 0x81, 0x02,
        // Output and input 0x31, as 77 bytes of the vendor's.
        0x06, 0x00, 0xFF, 0x85, 0x31, 0x95, 0x4D, 0x09, 0x31, 0x91, 0x02, 0x09, 0x3B, 0x81, 0x02,
        // The three features.
        0x85, 0x05, 0x09, 0x33, 0x95, 0x28, 0xB1, 0x02,
        0x85, 0x09, 0x09, 0x24, 0x95, 0x13, 0xB1, 0x02,
        0x85, 0x20, 0x09, 0x26, 0x95, 0x3F, 0xB1, 0x02,
        0xC0,
    ]

    package let name: String
    /// The udev rules go by this.
    package let place: String
    private let addressBytes: [UInt8]

    /// The driver refuses an address that is in use, so a second host's gamepad needs another `variant`.
    package init(gamepad number: UInt8, variant: UInt8) {
        (name, place) = ("Tiltwire Gamepad \(number)", "tiltwire/\(number)")
        addressBytes = [0x02, 0x54, 0x57, 0, variant, number]
    }

    /// As in `02:54:57:00:00:01`.
    package var address: String { addressBytes.map { [$0].hexadecimal }.joined(separator: ":") }

    /// Nil for one that it lacks.
    package func feature(_ id: UInt8) -> [UInt8]? {
        guard let size = [0x05: 41, 0x09: 20, 0x20: 64][id] else { return nil }
        var report = [id] + [UInt8](repeating: 0, count: size - 1)
        report.withUnsafeMutableBytes { bytes in
            switch id {
            case 0x05:
                for (index, value) in Self.calibration.enumerated() { bytes.put(value, at: 1 + 2 * index) }
            case 0x09:
                for (index, byte) in addressBytes.reversed().enumerated() { bytes[1 + index] = byte }
            default:
                // The versions of the hardware, the firmware and its update. Below 2.24 SDL halves rumble.
                bytes.put(UInt32(1), at: 24)
                bytes.put(UInt32(1), at: 28)
                bytes.put(UInt16(0x0224), at: 44)
            }
            Checksum.feature.seal(bytes)
        }
        return report
    }

    /// No bias; what each gyro reads at 500°/s either way; that speed; what each accelerometer reads at ±1 g.
    private static var calibration: [Int16] {
        let (gyro, force) = (Int16(500 * Gyroscope.countsPerDegree), Int16(DualSenseInput.countsPerG))
        return [
            0, 0, 0, gyro, -gyro, gyro, -gyro, gyro, -gyro, 500, 500, force, -force, force, -force, force,
            -force,
        ]
    }
}
