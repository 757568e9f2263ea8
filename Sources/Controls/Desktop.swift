import Motion

/// The keys and the cursor that all players share, and the reports that are due for them.
package struct Desktop: Sendable {
    private struct Hold {
        var holders = 0
        /// A button rises on the device where it went down, even if its holder has changed mode since.
        var device = Device.keyboard
    }

    /// To be written in order, then cleared.
    package private(set) var reports: [Report] = []
    /// Where a cursor would be that nothing else moved or accelerated, from 0 to 1.
    package private(set) var cursor = SIMD2(0.5, 0.5)
    private var holds = [Hold](repeating: Hold(), count: KeyCode.count)

    init() { reports.reserveCapacity(1024) }

    package var heldKeys: [KeyCode] {
        holds.indices.filter { holds[$0].holders > 0 }.map { KeyCode(raw: UInt16($0)) }
    }

    package mutating func clearReports() { reports.removeAll(keepingCapacity: true) }

    mutating func press(_ key: KeyCode, mode: MotionMode) {
        let index = Int(key.raw)
        holds[index].holders += 1
        guard holds[index].holders == 1 else { return }
        // Devices have no order between them, so a click must come from the one that moves the cursor.
        holds[index].device = !key.isMouseButton ? .keyboard : mode == .pointer ? .pointer : .mouse
        reports.append(.key(key, isDown: true, on: holds[index].device))
    }

    mutating func release(_ key: KeyCode) {
        let index = Int(key.raw)
        holds[index].holders -= 1
        if holds[index].holders == 0 { reports.append(.key(key, isDown: false, on: holds[index].device)) }
    }

    mutating func move(_ movement: Movement, on screen: Screen) {
        reports.append(.movement(movement))
        switch movement {
        case .by(let dx, let dy):
            cursor.x = min(max(cursor.x + Double(dx) / screen.width, 0), 1)
            cursor.y = min(max(cursor.y + Double(dy) / screen.height, 0), 1)
        case .to(let x, let y):
            cursor = SIMD2(Double(x), Double(y)) / Double(MotionInjector.pointerMaximum)
        }
    }
}
