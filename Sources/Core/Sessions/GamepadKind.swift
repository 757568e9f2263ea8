/// What games take a player's gamepad for.
package enum GamepadKind: String, CaseIterable, Codable, Sendable {
    case xbox, dualsense
}
