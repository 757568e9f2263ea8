import Basics
import CEvdev
import Motion

/// Everyone who is playing. Bytes and a time go in; reports, notices and a deadline come out.
///
/// Only opening and ending a session, and pressing a command, can allocate.
package struct SessionTable: Sendable {
    package static let limit = Int(TW_PLAYERS)

    package enum Ending: Sendable {
        case goodbye, silence, connectionClosed, revoked, replaced, hostStopped
    }

    package struct Notice: Sendable {
        package let session: Session
        package let name: String?
        /// Nil if the session has just opened.
        package let ending: Ending?
    }

    package internal(set) var all: [Session] = []
    package var output = OutputState()
    /// To be announced, then cleared.
    package var notices: [Notice] = []
    package var layouts: Layouts { didSet { refresh() } }
    /// The host's own. A profile's beat them, and a paired device's beat both.
    package var settings: MotionSettings { didSet { refresh() } }
    /// Lets the host's mode beat the profile's, as it should when it was asked for by name.
    package var insistsOnMode = false
    /// For emulators, which read the motion of players whose profile has no gamepad too.
    package var givesEveryoneAGamepad = false
    package private(set) var devices: [DeviceID: DeviceSettings] = [:]

    let classicNetworks: [Network]
    private var opened = 0
    private var lastToken: UInt32

    /// `seed` should be random, so that a session of an earlier host is not mistaken for one of this.
    package init(layouts: Layouts, settings: MotionSettings, allowing networks: [Network], seed: UInt32) {
        self.layouts = layouts
        self.settings = settings
        classicNetworks = networks
        lastToken = seed
        all.reserveCapacity(Self.limit)
    }

    /// No session ends by silence before this.
    package var nextDeadline: Seconds? { all.lazy.map(\.deadline).min() }

    package mutating func expire(at now: Seconds) { end(.silence) { $0.deadline <= now } }

    /// Reports the edges and the motion that are due. Call it at `output.deadline`.
    package mutating func advance(to now: Seconds) {
        output.deadline = .infinity
        for index in all.indices {
            if let step = all[index].advance(to: now, &output) { output.gather(step, seat: all[index].seat) }
        }
        output.moveAsGathered(on: settings.screen)
    }

    /// Lets a device send frames, or takes its changed settings.
    package mutating func admit(_ device: DeviceSettings) {
        // What it holds must rise while it still may.
        if device.isPadsOnly != isPadsOnly(device.id) {
            end(device.isPadsOnly ? .revoked : .replaced) { $0.sender.device == device.id }
        }
        devices[device.id] = device
        refresh()
    }

    package mutating func dismiss(device: DeviceID) {
        end(.revoked) { $0.sender.device == device }
        devices[device] = nil
    }

    package func layout(for device: DeviceID?) -> Layout { layouts[device, isPadsOnly: isPadsOnly(device)] }

    func isPadsOnly(_ device: DeviceID?) -> Bool { device.flatMap { devices[$0]?.isPadsOnly } ?? false }

    package func settings(for device: DeviceID?) -> MotionSettings {
        let (own, profile) = (device.flatMap { devices[$0] }, layout(for: device).profile)
        var result = settings
        result.mode = own?.mode ?? (insistsOnMode ? nil : profile.mode) ?? settings.mode
        if isPadsOnly(device) { result.mode = .off }
        result.sensitivity = own?.sensitivity ?? profile.sensitivity ?? settings.sensitivity
        result.tuning = profile.tuning
        result.apply(
            own?.pointerFit ?? PointerFit(), ownSensitivity: own?.sensitivity,
            usual: profile.sensitivity ?? settings.sensitivity)
        return result
    }

    package func name(of session: Session) -> String? { session.sender.device.flatMap { devices[$0]?.name } }

    package mutating func end(_ ending: Ending, where matches: (Session) -> Bool) {
        while let index = all.firstIndex(where: matches) { end(ending, at: index) }
    }

    /// The one way out for a session, so that none can leave a key down.
    mutating func end(_ ending: Ending, at index: Int) {
        var session = all.remove(at: index)
        session.releaseEverything(&output)
        unseat(session)
        notices.append(Notice(session: session, name: name(of: session), ending: ending))
    }

    /// A host that was suspended reads what queued up before its timer fires, and those presses are stale.
    /// Returns the index if the session is still alive.
    mutating func unlessExpired(_ index: Int?, at now: Seconds) -> Int? {
        guard let index, all[index].deadline <= now else { return index }
        end(.silence, at: index)
        return nil
    }

    /// Returns the new session's index.
    mutating func open(for sender: Sender, stream: FrameStream?, at now: Seconds) throws(Drop) -> Int {
        guard let seat = freeSeat(for: sender, at: now) else { throw .hostFull }
        guard layout(for: sender.device) !== Layout.unread else { throw .noSession }
        opened += 1
        var session = Session(
            id: opened, seat: seat, sender: sender, layout: layout(for: sender.device),
            settings: settings(for: sender.device),
            stream: stream, at: now)
        session.hasGamepad = givesEveryoneAGamepad || session.layout.needsGamepad
        self.seat(session)
        all.append(session)
        notices.append(Notice(session: session, name: name(of: session), ending: nil))
        return all.count - 1
    }

    mutating func nextToken() -> UInt32 {
        lastToken = max(lastToken &+ 1, 1)
        return lastToken
    }

    private mutating func refresh() {
        for index in all.indices {
            let device = all[index].sender.device
            let layout = layout(for: device)
            if layout.revision != all[index].layout.revision { all[index].adopt(layout, &output) }
            all[index].hasGamepad = givesEveryoneAGamepad || layout.needsGamepad
            all[index].adopt(settings(for: device), &output)
        }
    }
}
