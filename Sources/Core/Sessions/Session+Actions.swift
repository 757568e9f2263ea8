import CEvdev

extension Session {
    /// Begins or ends an action. Each beginning is followed by exactly one end.
    mutating func perform(_ action: Action, down: Bool, isFresh: Bool, _ output: inout OutputState) {
        switch action {
        case .chord(let keys):
            for step in keys.indices { set(keys[down ? step : keys.count - 1 - step], down: down, &output) }
        case .several(let parts):
            for step in parts.indices {
                perform(parts[down ? step : parts.count - 1 - step], down: down, isFresh: isFresh, &output)
            }
        case .gamepadTouchpad:
            set(.touchpad, down: down, &output)
        case .touchpad:
            set(KeyCode(BTN_LEFT), down: down, &output)
        case .trigger(let side):
            set(KeyCode(side == .left ? BTN_TL2 : BTN_TR2), down: down, &output)
        case .clutch:
            holdClutch(down, &output)
        case .gyro:
            // Its absence counts as one clutch, so that motion has a single thing to check.
            bindings.gyroHolders += down ? 1 : -1
            if bindings.gyroHolders == (down ? 1 : 0) { holdClutch(!down, &output) }
        case .layer(let name):
            holdLayer(named: name, down)
        case .scroll(let dx, let dy):
            if down, isFresh { output.add(.scroll(dx: dx, dy: dy), seat: seat, at: now) }
        case .recentre:
            if down, isFresh { recentre() }
        case .command:
            // `begin` runs it, since only that knows its arguments and its age.
            break
        case .nothing, .directions, .dpad, .stick, .mouseStick, .flickStick:
            break
        }
    }

    private mutating func holdClutch(_ isDown: Bool, _ output: inout OutputState) {
        clutches += isDown ? 1 : -1
        if isDown { settle(&output) }
    }
}
