/// These let the settings of a device's profile apply again.
extension DeviceService {
    @Sendable package func forgetMode(of player: Int) throws { try change(String(player)) { $0.mode = nil } }

    @Sendable package func forgetSensitivity(of player: Int) throws {
        try change(String(player)) { $0.sensitivity = nil }
    }
}
