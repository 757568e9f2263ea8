import Basics
import Motion
import Wire

/// One player's connection: its centre, and the controls that it holds.
package struct Session: Sendable {
    /// Counts up from 1, for people to tell sessions apart.
    package let number: Int
    package private(set) var sender: Sender
    package private(set) var packets: RateMeter
    package private(set) var attitude: Attitude?
    /// When silence ends it.
    private(set) var deadline: Seconds = 0
    var injector: MotionInjector
    /// Nil for a classic session.
    var stream: FrameStream?
    private(set) var held = ControlSet()
    private var lastPosition: Movement?

    init(number: Int, sender: Sender, settings: MotionSettings, stream: FrameStream?, at now: Seconds) {
        self.number = number
        self.sender = sender
        self.stream = stream
        packets = RateMeter(since: now)
        injector = MotionInjector(settings: settings, guardsVertical: stream != nil)
        hear(sender, at: now)
    }

    package var settings: MotionSettings { injector.settings }
    package var roundTrip: Seconds? {
        stream.flatMap { $0.roundTrip == 0 ? nil : Seconds($0.roundTrip) / 1e4 }
    }

    /// Positions in the profile.
    package var heldControls: [Int] { (0...UInt8.max).filter { held[$0] }.map(Int.init) }

    mutating func hear(_ sender: Sender, at now: Seconds) {
        self.sender = sender
        deadline = now + (sender.transport == .classic ? ClassicPacket.timeout : Frame.timeout)
        packets.count(at: now)
    }

    /// Does nothing if the control is already that way.
    mutating func set(_ control: UInt8, down: Bool, _ bindings: Bindings, _ desktop: inout Desktop) {
        guard held[control] != down else { return }
        held[control] = down
        guard let key = bindings.key(of: control) else { return }
        if down { desktop.press(key, mode: settings.mode) } else { desktop.release(key) }
    }

    mutating func release(_ controls: ControlSet, _ bindings: Bindings, _ desktop: inout Desktop) {
        var rest = controls
        while let control = rest.popFirst() { set(control, down: false, bindings, &desktop) }
    }

    mutating func turn(to attitude: Attitude, at time: Seconds, _ desktop: inout Desktop) {
        self.attitude = attitude
        guard let movement = injector.inject(attitude, at: time) else { return }
        if case .to = movement, stream != nil {
            // Frames keep coming from a phone that lies still, which must not pull the pointer from others.
            guard movement != lastPosition else { return }
            lastPosition = movement
        }
        desktop.move(movement, on: settings.screen)
    }

    mutating func recentre() {
        injector.recentre()
        lastPosition = nil
    }
}
