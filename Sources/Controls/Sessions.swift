import Basics
import Motion

/// Everyone who is playing. Bytes and a time go in; reports, notices and a deadline come out.
///
/// Only opening and ending a session can allocate.
package struct Sessions: Sendable {
    package static let limit = 16

    package enum Ending: Sendable {
        case goodbye, silence, linkClosed, revoked, replaced, hostStopped
    }

    package struct Notice: Sendable {
        package let session: Session
        package let name: String?
        /// Nil if the session has just opened.
        package let ending: Ending?
    }

    package internal(set) var all: [Session] = []
    package var desktop = Desktop()
    /// To be announced, then cleared.
    package var notices: [Notice] = []
    package let profile: Profile
    /// The host's own, which a paired player's override.
    package var settings: MotionSettings { didSet { refreshSettings() } }
    package private(set) var players: [Int: PairedPlayer] = [:]

    let bindings: Bindings
    let classicNetworks: [Network]
    private var opened = 0
    private var lastToken: UInt32

    /// `seed` should be random, so that a session of an earlier host is not mistaken for one of this.
    package init(
        profile: Profile = .classic, settings: MotionSettings, allowing networks: [Network], seed: UInt32
    ) {
        self.profile = profile
        self.settings = settings
        bindings = Bindings(profile)
        classicNetworks = networks
        lastToken = seed
        all.reserveCapacity(Self.limit)
    }

    /// No session ends by silence before this.
    package var nextDeadline: Seconds? { all.lazy.map(\.deadline).min() }

    package mutating func expire(at now: Seconds) { end(.silence) { $0.deadline <= now } }

    /// Lets a device send frames, or takes its changed settings.
    package mutating func admit(_ player: PairedPlayer) {
        players[player.id] = player
        refreshSettings()
    }

    package mutating func dismiss(device: Int) {
        end(.revoked) { $0.sender.device == device }
        players[device] = nil
    }

    package func settings(for device: Int?) -> MotionSettings {
        let player = device.flatMap { players[$0] }
        return MotionSettings(
            mode: player?.mode ?? settings.mode, sensitivity: player?.sensitivity ?? settings.sensitivity,
            screen: settings.screen)
    }

    package func name(of session: Session) -> String? { session.sender.device.flatMap { players[$0]?.name } }

    package mutating func end(_ ending: Ending, where matches: (Session) -> Bool) {
        while let index = all.firstIndex(where: matches) { end(ending, at: index) }
    }

    /// The one way out for a session, so that none can leave a key down.
    mutating func end(_ ending: Ending, at index: Int) {
        var session = all.remove(at: index)
        session.release(session.held, bindings, &desktop)
        notices.append(Notice(session: session, name: name(of: session), ending: ending))
    }

    /// Returns the new session's index.
    mutating func open(for sender: Sender, stream: FrameStream?, at now: Seconds) throws(Drop) -> Int {
        guard all.count < Self.limit else { throw .hostFull }
        opened += 1
        let session = Session(
            number: opened, sender: sender, settings: settings(for: sender.device), stream: stream, at: now)
        all.append(session)
        notices.append(Notice(session: session, name: name(of: session), ending: nil))
        return all.count - 1
    }

    mutating func nextToken() -> UInt32 {
        lastToken = max(lastToken &+ 1, 1)
        return lastToken
    }

    private mutating func refreshSettings() {
        for index in all.indices { all[index].injector.settings = settings(for: all[index].sender.device) }
    }
}
