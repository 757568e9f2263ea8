import Basics
import Sessions
import Wire

/// One seat's gamepad. It takes presses from the start, though its device comes later. It belongs to the loop.
protocol VirtualGamepad: OutputTarget {
    var kind: GamepadKind { get }
    var feed: GamepadFeed { get }
    var isPlugged: Bool { get }
    /// Whether a player is using it.
    var isPlayed: Bool { get set }

    /// Makes its device without holding up the loop, and later calls `done` there, unless it was unplugged.
    func plug(done: @escaping (PluggingFailure?) -> Void)
    /// Stops serving the device. What it returns removes that, and takes milliseconds.
    func unplug() -> @Sendable () -> Void
}

struct PluggingFailure: Error {
    let failure: Failure
    /// Set if an Xbox pad should take its place.
    var obstacle: DualSenseStatus.Obstacle?
}
