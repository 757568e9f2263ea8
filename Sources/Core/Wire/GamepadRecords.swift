import Basics

/// A phone's battery, which games show as their gamepad's.
package struct Battery: Equatable, Sendable {
    package var percent: UInt8
    package var isCharging: Bool

    package init(percent: UInt8, isCharging: Bool) { (self.percent, self.isCharging) = (percent, isCharging) }
}

/// One of the two fingers that a gamepad's touchpad can follow.
package struct Touch: Equatable, Sendable {
    /// Below 128. Each landing has a new one.
    package var id: UInt8 = 0
    package var isDown = false
    /// From the top left, up to 65535.
    package var position = SIMD2<UInt16>.zero

    package init() {}

    /// The position on a surface of that size.
    package func point(across width: UInt32, down height: UInt32) -> SIMD2<UInt32> {
        (SIMD2(truncatingIfNeeded: position) &* SIMD2(width, height)) &>> 16
    }
}

extension ReceivedFrame {
    package var battery: Battery? {
        guard let bytes = record(Frame.Record.battery), bytes.count >= 2 else { return nil }
        return Battery(percent: min(bytes[0], 100), isCharging: bytes[1] != 0)
    }

    /// Finger 0 or 1, or nil if it is not down.
    package func touch(_ finger: Int) -> Touch? {
        let start = 5 * finger
        guard let bytes = record(Frame.Record.touches), bytes.count >= start + 5, bytes[start] < 128 else {
            return nil
        }
        var touch = Touch()
        (touch.id, touch.isDown) = (bytes[start], true)
        touch.position = SIMD2(bytes.number(at: start + 1), bytes.number(at: start + 3))
        return touch
    }
}

/// What an acknowledgement tells a player whose profile asks for a DualSense.
package struct DualSenseStatus: Equatable, Sendable {
    static var type: UInt8 { 1 }
    static var recordSize: Int { 7 }

    /// Why the player has an Xbox pad instead.
    package enum Obstacle: UInt8, Sendable {
        case noUhid = 1
        case noAccess, noDriver, other
    }

    package var obstacle: Obstacle?
    /// Red, green and blue.
    package var light = SIMD3<UInt8>.zero
    /// A bit for each of the five.
    package var playerLights: UInt8 = 0

    package init(obstacle: Obstacle? = nil) { self.obstacle = obstacle }

    init?(in records: Records) {
        guard let bytes = records[Self.type], bytes.count >= Self.recordSize - 2 else { return nil }
        obstacle = bytes[0] == 0 ? nil : Obstacle(rawValue: bytes[0]) ?? .other
        (light, playerLights) = (SIMD3(bytes[1], bytes[2], bytes[3]), bytes[4])
    }

    /// Returns where the record ends.
    @inline(never)
    func encode(into bytes: UnsafeMutableRawBufferPointer, at start: Int) -> Int {
        (bytes[start], bytes[start + 1]) = (Self.type, UInt8(Self.recordSize - 2))
        bytes[start + 2] = obstacle?.rawValue ?? 0
        for index in 0..<3 { bytes[start + 3 + index] = light[index] }
        bytes[start + 6] = playerLights
        return start + Self.recordSize
    }
}
