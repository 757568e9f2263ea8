import Basics
import CEngine
import DualSense
import EventLoop
import Events
import Posix
import Sessions
import Wire

/// A DualSense, through uhid. It reports on each frame, and repeats itself while a game reads it.
final class DualSensePad: VirtualGamepad, @unchecked Sendable {
    /// How long the driver may be silent before it has taken the device on, and udev may take to grant access.
    private static let patience: Seconds = 8

    let kind = GamepadKind.dualsense
    @exclusivity(unchecked) private(set) var feed: GamepadFeed
    private(set) var isPlugged = false
    var isPlayed = true { didSet { schedule(at: uptime()) } }

    private let host: HostContext
    @exclusivity(unchecked) private var input = DualSenseInput()
    @exclusivity(unchecked) private var feedback = DualSenseFeedback()
    @exclusivity(unchecked) private var uhid: Int32 = -1
    @exclusivity(unchecked) private var wakeTime = Seconds.infinity
    private var device: HIDDevice?
    private var readers: NodeReaders?
    private var requests: Watcher!
    private var timer: Watcher!
    /// For the wait for the driver, and then for udev.
    private var setupTimer: Watcher!
    private var done: ((PluggingFailure?) -> Void)?

    init(_ feed: GamepadFeed, host: HostContext) {
        (self.feed, self.host) = (feed, host)
        requests = Watcher(on: host.loop) { [unowned self] in serve() }
        timer = Watcher(on: host.loop) { [unowned self] in wake() }
        setupTimer = Watcher(on: host.loop) { [unowned self] in done.take()?(.noDriver) }
    }

    func deliver(_ state: inout OutputState, at now: Seconds) {
        input.follow(state.seats[Int(feed.number) - 1])
        var reported = feed.shown.pressed
        for index in 0..<state.reports.count {
            let before = feed.shown
            // One report serves them all, unless this one would undo a press or a release that no game has seen.
            guard feed.take(state.reports[index], at: now),
                (reported ^ before.pressed) & (before.pressed ^ feed.shown.pressed) != 0
            else { continue }
            report(before, at: now)
            reported = before.pressed
        }
        report(feed.shown, at: now)
        schedule(at: now)
    }

    func complete(_ acknowledgement: inout Acknowledgement, at now: Seconds) {
        (acknowledgement.strongRumble, acknowledgement.weakRumble) = feedback.rumble(at: now)
        acknowledgement.dualSense = feedback.status
    }

    func plug(done: @escaping (PluggingFailure?) -> Void) {
        self.done = done
        let isStarted = host.workers.submit { [self, number = feed.number] in
            let made = Result { () throws(Errno) in try HIDDevice(gamepad: number) }
            host.loop.post { [self] in adopt(made) }
        }
        if !isStarted { self.done.take()?(PluggingFailure(failure: Workers.busy)) }
    }

    func unplug() -> @Sendable () -> Void {
        (done, readers, uhid) = (nil, nil, -1)
        for watcher in [requests, timer, setupTimer] { watcher?.stop() }
        return { [device = device.take()] in
            if let device { tw_uhid_destroy(device.descriptor.raw) }
        }
    }

    private func adopt(_ made: Result<HIDDevice, Errno>) {
        guard done != nil else { return }
        switch made {
        case .success(let made):
            (device, uhid) = (made, made.descriptor.raw)
            requests.watch(readable: made.descriptor)
            setupTimer.watch(timeout: Self.patience)
            wake()
        case .failure(let error):
            done.take()?(PluggingFailure(usingUhid: error))
        }
    }

    private func serve() {
        let handlers = tw_uhid_handlers(
            context: Unmanaged.passUnretained(self).toOpaque(),
            on_output: { context, report, size in
                Unmanaged<DualSensePad>.fromOpaque(context!).takeUnretainedValue()
                    .take(output: UnsafeRawBufferPointer(start: report, count: size))
            },
            on_feature: { context, id, report, room in
                let pad = Unmanaged<DualSensePad>.fromOpaque(context!).takeUnretainedValue()
                let feature = pad.device?.identity.feature(id) ?? []
                return UnsafeMutableBufferPointer(start: report, count: room).update(fromContentsOf: feature)
            })
        tw_uhid_serve(uhid, handlers)
        guard !isPlugged else { return }
        guard feedback.hasPlayerLights else { return setupTimer.watch(timeout: Self.patience) }
        let now = uptime()
        isPlugged = true
        feed.deviceAppeared(at: now)
        setupTimer = Watcher(on: host.loop) { [unowned self] in watchReaders(until: now + Self.patience) }
        watchReaders(until: now + Self.patience)
        schedule(at: now)
        done.take()?(nil)
    }

    private func take(output report: UnsafeRawBufferPointer) {
        let now = uptime()
        // Only a game that has the node open, and hears nothing, sends an unsound report.
        guard !feedback.take(report, at: now), readers?.count == 0 else { return }
        readers?.count = 1
        schedule(at: now)
    }

    /// A game that is killed sends no stop, and all that shows of its end is that the node is closed.
    private func watchReaders(until deadline: Seconds) {
        guard let path = device?.hidraw else { return }
        do {
            readers = try NodeReaders(of: path, on: host.loop) { [unowned self] hasWriterLeft in
                if hasWriterLeft { feedback.stopRumble(at: uptime()) }
                schedule(at: uptime())
            }
        } catch {
            guard uptime() >= deadline else { return setupTimer.watch(timeout: 0.02) }
            host.log.warn(
                "Cannot watch \(path): \(error). Games may get no motion from gamepad \(feed.number), or leave it "
                    + "rumbling. 'tiltwire doctor' gives the fix.")
        }
    }

    private func report(_ controls: GamepadControls, at now: Seconds) {
        input.report(controls, at: now) { [uhid] in
            if uhid >= 0 { tw_uhid_send(uhid, $0.baseAddress, $0.count) }
        }
    }

    private var deadline: Seconds {
        // A game may open a new device before its readers are counted.
        let isRead = readers.map { $0.count > 0 || feed.deadline < .infinity } ?? isPlayed
        let repeats = isRead || input.isTurning
        return min(repeats ? input.reportedAt + DualSenseInput.repeatInterval : .infinity, feed.deadline)
    }

    /// Frames move the deadline later, and leave the timer alone: it fires early, and is set again.
    private func schedule(at now: Seconds) {
        guard uhid >= 0, case let deadline = deadline, deadline < wakeTime else { return }
        wakeTime = deadline
        timer.watch(timeout: deadline - now)
    }

    private func wake() {
        let now = uptime()
        wakeTime = .infinity
        if deadline <= now {
            feed.advance(to: now)
            report(feed.shown, at: now)
        }
        schedule(at: now)
    }
}
