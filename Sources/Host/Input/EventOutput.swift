import Basics
import CEngine
import CEvdev
import EventLoop
import Glibc
import Posix
import Sessions

/// Writes reports to virtual devices, a file or the preview. It belongs to the loop.
final class EventOutput: OutputTarget, @unchecked Sendable {
    private enum Destination {
        case devices
        case file(Descriptor, path: String)
        case preview(Preview)
    }

    @exclusivity(unchecked) private var handle: OpaquePointer!
    private let destination: Destination
    private let loop: Loop
    private let log: Log
    private var attached: Set<Device> = []
    private var isMaking = false
    private var stallWarnings = Throttle(burst: 1, interval: 60)

    init(_ choice: OutputChoice, withPointer: Bool, loop: Loop, log: Log) throws {
        self.loop = loop
        self.log = log
        var devices: [VirtualDevice] = []
        switch choice {
        case .file(let path):
            destination = .file(try Self.open(path), path: path)
        case .preview:
            destination = .preview(try Preview())
        case .auto, .uinput:
            do {
                devices = try ([.mouse, .keyboard] + (withPointer ? [.pointer] : [])).map(VirtualDevice.init)
                destination = .devices
            } catch {
                guard choice == .auto else { throw error }
                log.warn("\(error) Until then, events are only shown.")
                destination = .preview(try Preview())
            }
        }
        handle = tw_output_create(
            loop.handle, stream?.raw ?? -1,
            { Unmanaged<EventOutput>.fromOpaque($0!).takeUnretainedValue().warnOfStall() },
            Unmanaged.passUnretained(self).toOpaque())
        for device in devices { attach(device) }
    }

    deinit { tw_output_destroy(handle) }

    var summary: String? {
        switch destination {
        case .devices:
            "Events go to uinput, as Tiltwire Mouse and Keyboard, and as a Pointer and Gamepads once they are used."
        case .file(_, let path): "Events go to \(path.printable), as raw input_event records."
        case .preview: "Events go to the preview: they are shown here, and not injected."
        }
    }

    var injects: Bool { if case .devices = destination { true } else { false } }

    var status: HostStatus.Output {
        let health = tw_output_check(handle)
        let (kind, path): (String, String?) =
            switch destination {
            case .devices: ("uinput", nil)
            case .file(_, let path): ("file", path)
            case .preview: ("preview", nil)
            }
        return HostStatus.Output(
            kind: kind, path: path, stalled: health.stalled_by != 0, waitingReports: health.waiting_reports,
            droppedReports: Int(health.dropped_reports))
    }

    func deliver(_ state: inout OutputState, at now: Seconds) {
        // A gamepad's device gets its reports through `Gamepads`.
        for index in 0..<state.reports.count where !state.reports[index].isForGamepad || !injects {
            write(state.reports[index], at: now)
        }
    }

    func write(_ report: Report, at now: Seconds) {
        switch report {
        case .key(let key, let isDown, let device):
            tw_output_add(handle, UInt16(EV_KEY), key.raw, isDown ? 1 : 0)
            tw_output_send(handle, device.slot, now)
        case .movement(.by(let dx, let dy)):
            if dx != 0 { tw_output_add(handle, UInt16(EV_REL), UInt16(REL_X), dx) }
            if dy != 0 { tw_output_add(handle, UInt16(EV_REL), UInt16(REL_Y), dy) }
            tw_output_send(handle, Device.mouse.slot, now)
        case .movement(.to(let x, let y)):
            tw_output_add(handle, UInt16(EV_ABS), UInt16(ABS_X), x)
            tw_output_add(handle, UInt16(EV_ABS), UInt16(ABS_Y), y)
            tw_output_send(handle, Device.pointer.slot, now)
        case .scroll(let dx, let dy):
            writeScroll(steps: 120 &* SIMD2(dx, dy), notches: SIMD2(dx, dy), at: now)
        case .fineScroll(let steps, let notches):
            writeScroll(steps: steps, notches: notches, at: now)
        case .axes(let number, let before, let after):
            for axis in 0..<after.scalarCount where after[axis] != before[axis] {
                tw_output_add(handle, UInt16(EV_ABS), UInt16(Gamepad.axisCodes[axis]), Int32(after[axis]))
            }
            tw_output_send(handle, Device.gamepad(number).slot, now)
        }
    }

    /// A device that declares the fine wheels must send them too, at 120 to a notch.
    @inline(never)
    private func writeScroll(steps: SIMD2<Int32>, notches: SIMD2<Int32>, at now: Seconds) {
        func add(_ wheel: Int32, _ value: Int32) {
            if value != 0 { tw_output_add(handle, UInt16(EV_REL), UInt16(wheel), value) }
        }
        add(REL_WHEEL, notches.y)
        add(REL_WHEEL_HI_RES, steps.y)
        add(REL_HWHEEL, notches.x)
        add(REL_HWHEEL_HI_RES, steps.x)
        tw_output_send(handle, Device.mouse.slot, now)
    }

    /// Makes the pointer on a worker, unless it exists.
    func providePointer(using workers: Workers) {
        guard injects, !isMaking, !attached.contains(.pointer) else { return }
        isMaking = workers.submit { [self] in
            let made = Result { try VirtualDevice(.pointer) }
            loop.post { [self] in
                isMaking = false
                do { attach(try made.get()) } catch { log.warn("\(error)") }
            }
        }
    }

    /// Gives readers a last, bounded chance to get what was written. The loop has stopped by then.
    func finish(afterReleases: Bool) {
        if !tw_output_drain(handle) { log.warn("The output is still stalled, so its last events are lost.") }
        switch destination {
        // Once a device is gone, the kernel refuses to hand out its unread events.
        case .devices: if afterReleases { usleep(250_000) }
        case .preview(let preview): preview.finish(deadline: uptime() + 1)
        case .file: break
        }
    }

    private var stream: Descriptor? {
        switch destination {
        case .devices: nil
        case .file(let file, _): file
        case .preview(let preview): preview.input
        }
    }

    /// Returns the `tw_device *`.
    @discardableResult
    func attach(_ device: VirtualDevice) -> OpaquePointer? {
        let made = device.handOver()
        tw_output_attach(handle, device.role.slot, made)
        attached.insert(device.role)
        return made
    }

    func detach(_ role: Device) -> VirtualDevice {
        attached.remove(role)
        return VirtualDevice(role, handle: tw_output_detach(handle, role.slot))
    }

    private func warnOfStall() {
        guard stallWarnings.admits(at: uptime()) else { return }
        let cause = tw_output_check(handle).stalled_by
        log.warn(
            "The output is stalled (\(cause == EAGAIN ? "nothing reads it" : Errno(cause).description)). "
                + "Events wait for it, and no release is lost.")
    }

    private static func open(_ path: String) throws(Failure) -> Descriptor {
        // A FIFO that is open for reading too needs no reader yet, and keeps its contents when one leaves.
        var status = stat()
        let isFIFO = stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFIFO
        do {
            return try Descriptor(
                path: path, flags: (isFIFO ? O_RDWR : O_WRONLY | O_CREAT | O_APPEND) | O_NONBLOCK | O_NOCTTY)
        } catch {
            throw Failure(
                .failed,
                "Cannot open the output \(path.printable): \(error). Give --output a file or FIFO that you can write."
            )
        }
    }
}
