import Basics
import CEngine
import EventLoop
import Events
import Posix
import Sessions
import Wire

/// A wired Xbox 360 pad, through uinput.
final class XboxPad: VirtualGamepad, @unchecked Sendable {
    let kind = GamepadKind.xbox
    @exclusivity(unchecked) private(set) var feed: GamepadFeed
    private(set) var isPlugged = false
    var isPlayed = true

    private let output: EventOutput
    private let host: HostContext
    @exclusivity(unchecked) private var written = GamepadControls()
    private var rumble: OpaquePointer?
    private var timer: Watcher!
    private var done: ((PluggingFailure?) -> Void)?

    init(_ feed: GamepadFeed, output: EventOutput, host: HostContext) {
        (self.feed, self.output, self.host) = (feed, output, host)
        timer = Watcher(on: host.loop) { [unowned self] in catchUp() }
    }

    deinit { tw_rumble_destroy(rumble) }

    func deliver(_ state: inout OutputState, at now: Seconds) {
        for index in 0..<state.reports.count where feed.take(state.reports[index], at: now) { write(at: now) }
    }

    func complete(_ acknowledgement: inout Acknowledgement, at now: Seconds) {
        guard let rumble else { return }
        let level = tw_rumble_at(rumble, now)
        (acknowledgement.strongRumble, acknowledgement.weakRumble) = (level.strong, level.weak)
    }

    func plug(done: @escaping (PluggingFailure?) -> Void) {
        self.done = done
        let isStarted = host.workers.submit { [self, number = feed.number] in
            let made = Result { try VirtualDevice(.gamepad(number)) }
            host.loop.post { [self] in adopt(made) }
        }
        if !isStarted { adopt(.failure(Workers.busy)) }
    }

    func unplug() -> @Sendable () -> Void {
        (done, timer) = (nil, nil)
        tw_rumble_destroy(rumble.take())
        let device = isPlugged ? output.detach(.gamepad(feed.number)) : nil
        return { device?.destroy() }
    }

    private func adopt(_ made: Result<VirtualDevice, any Error>) {
        guard let done = done.take() else { return }
        do {
            rumble = tw_rumble_create(host.loop.handle, output.attach(try made.get()))
        } catch {
            return done(PluggingFailure(failure: Failure(wrapping: error)))
        }
        isPlugged = true
        feed.deviceAppeared(at: uptime())
        catchUp()
        done(nil)
    }

    private func catchUp() {
        let now = uptime()
        feed.advance(to: now)
        write(at: now)
        if feed.deadline < .infinity { timer.watch(timeout: feed.deadline - now) }
    }

    private func write(at now: Seconds) {
        guard isPlugged else { return }
        feed.shown.changes(since: written, asGamepad: feed.number) { output.write($0, at: now) }
        written = feed.shown
    }
}
