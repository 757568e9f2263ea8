import Basics
import CAvahi
import Glibc
import Posix

/// Why Avahi cannot be used.
enum Outage: Error, Equatable {
    case noLibrary
    case noDaemon
    case noAnswer
    case refused(String)

    var cause: String {
        switch self {
        case .noLibrary: "Avahi's client library is not installed"
        case .noDaemon: "the Avahi daemon is not running"
        case .noAnswer: "the Avahi daemon does not answer"
        case .refused(let reason): "Avahi says \(reason.quoted)"
        }
    }

    var cure: String {
        switch self {
        case .noLibrary: "Install it (sudo apt install libavahi-client3 avahi-daemon)"
        case .noDaemon:
            "Install it (sudo apt install avahi-daemon) or start it (sudo systemctl start avahi-daemon)"
        case .noAnswer: "Restart it (sudo systemctl restart avahi-daemon)"
        case .refused: "Check /etc/avahi/avahi-daemon.conf"
        }
    }
}

/// One connection to the Avahi daemon, with the loop that serves it. It belongs to one thread, which any call
/// can block until D-Bus gives up, after 25 s.
final class AvahiDaemon {
    private static let library: tw_avahi? = {
        var functions = tw_avahi()
        return tw_avahi_load(&functions) ? functions : nil
    }()

    let avahi: tw_avahi
    /// Freeing it frees every browser, resolver and group that was made with it.
    let client: OpaquePointer
    private let loop: OpaquePointer
    private let interruption: Descriptor?
    private var heardTraffic = false
    private(set) var isInterrupted = false

    /// With `awaitsDaemon`, only the system bus has to be there. `interruption` ends a `step` once it is readable.
    init(awaitsDaemon: Bool, interruption: Descriptor? = nil) throws(Outage) {
        guard let avahi = Self.library else { throw .noLibrary }
        guard let loop = avahi.simple_poll_new() else { throw .refused(Errno(errno).description) }
        var error: Int32 = 0
        let flags = awaitsDaemon ? AVAHI_CLIENT_NO_FAIL : AvahiClientFlags(0)
        guard let client = avahi.client_new(avahi.simple_poll_get(loop), flags, nil, nil, &error) else {
            avahi.simple_poll_free(loop)
            throw Outage(error, from: avahi)
        }
        (self.avahi, self.client, self.loop, self.interruption) = (avahi, client, loop, interruption)
        avahi.simple_poll_set_func(
            loop,
            { watched, count, timeout, context in
                owner(context, as: AvahiDaemon.self).poll(.init(start: watched, count: Int(count)), timeout)
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    deinit {
        avahi.client_free(client)
        avahi.simple_poll_free(loop)
    }

    var state: AvahiClientState { avahi.client_get_state(client) }
    var lastError: Outage { Outage(avahi.client_errno(client), from: avahi) }

    /// Waits for one event and runs its callback. False once the connection is lost or interrupted.
    func step(until deadline: Seconds? = nil) -> Bool {
        let milliseconds = deadline.map { Int32(max($0 - uptime(), 0) * 1000) + 1 } ?? -1
        return avahi.simple_poll_iterate(loop, milliseconds) == 0 && state != AVAHI_CLIENT_FAILURE
            && !isInterrupted
    }

    /// Waits until anything new comes over the bus, such as the late answer to a call that was given up.
    func awaitTraffic() {
        heardTraffic = false
        while step(), !heardTraffic {}
    }

    private func poll(_ watched: UnsafeMutableBufferPointer<pollfd>, _ timeout: Int32) -> Int32 {
        var all = Array(watched) + [pollfd(fd: interruption?.raw ?? -1, events: Int16(POLLIN), revents: 0)]
        let ready = Glibc.poll(&all, nfds_t(all.count), timeout)
        _ = watched.update(fromContentsOf: all.dropLast())
        heardTraffic = ready > 0
        isInterrupted = all[watched.count].revents != 0
        return ready
    }
}

extension Outage {
    fileprivate init(_ code: Int32, from avahi: tw_avahi) {
        switch Int(code) {
        case AVAHI_ERR_NO_DAEMON, AVAHI_ERR_DISCONNECTED, AVAHI_ERR_DBUS_ERROR: self = .noDaemon
        case AVAHI_ERR_TIMEOUT: self = .noAnswer
        default: self = .refused(String(cString: avahi.strerror(code)!))
        }
    }
}

/// The object that was passed, unretained, as a callback's context.
func owner<Owner: AnyObject>(_ context: UnsafeMutableRawPointer?, as _: Owner.Type) -> Owner {
    Unmanaged<Owner>.fromOpaque(context!).takeUnretainedValue()
}
