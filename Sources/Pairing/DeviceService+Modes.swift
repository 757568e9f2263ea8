extension DeviceService {
    /// Lets the mode of the device's profile apply again.
    @Sendable package func forgetMode(of player: Int) throws { try change(String(player)) { $0.mode = nil } }
}
