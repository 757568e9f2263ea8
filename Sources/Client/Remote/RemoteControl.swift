import Basics
import Connections
import Posix
import Store
import Wire

/// A client of a Tiltwire host, for Linux. It finds a host, pairs with it, and sends it buttons and motion.
///
/// ```swift
/// let remote = RemoteControl(name: "Sofa")
/// try remote.connect(link: link)
/// for await case .connected in remote.states { break }
/// remote.press(.a)
/// remote.release(.a)
/// await remote.leaveAndWait()
/// ```
///
/// Any thread may call it, and no call waits for the network or the disk. Releasing it leaves the host.
public final class RemoteControl: Sendable {
    private let runner: Runner

    /// Makes a remote control in the menu state.
    ///
    /// - Parameters:
    ///   - name: What the host's list of devices calls it, cut to 40 characters. Nil is the machine's name.
    ///   - remembersPairings: Whether keys are kept in `$XDG_DATA_HOME/tiltwire`, where the `tiltwire`
    ///     command keeps its own. If not, every connection by link makes a new device on the host.
    public init(name: String? = nil, remembersPairings: Bool = true) {
        runner = Runner(deviceName: name, folder: remembersPairings ? .current : nil)
        leave()
    }

    deinit {
        leave()
        runner.states.finish()
        runner.feedback.finish()
    }

    /// The present state.
    public var state: State { runner.states.value }

    /// The present state, then each change, until the remote control is released. Each use is a new sequence.
    public var states: some AsyncSequence<State, Never> & Sendable { runner.states.stream() }

    /// The latest time from sending to the host's answer, which follows the host's input events.
    public var roundTrip: Duration? { runner.roundTrip.map { .seconds($0) } }

    /// What the host has for the player at present.
    public var feedback: Feedback { runner.feedback.value }

    /// The present feedback, then its changes. A slow reader gets only the newest.
    public var feedbacks: some AsyncSequence<Feedback, Never> & Sendable { runner.feedback.stream() }

    /// Leaves the present state, and looks for hosts through Avahi.
    ///
    /// The host is reached as by ``connect(to:)``.
    public func browse() { runner.steer { $0.browse(at: $1) } }

    /// Chooses among the hosts of the selecting state. In any other state it does nothing.
    public func select(_ host: Host) { runner.steer { $0.select(host, at: $1) } }

    /// Leaves the present state, and connects over the native protocol.
    ///
    /// A link pairs once. After that it stands for the key that it gave, even when it has expired.
    ///
    /// - Parameters:
    ///   - link: One that `tiltwire pair` shows.
    ///   - address: `HOST` or `HOST:PORT`, to use instead of the link's.
    /// - Throws: A problem of the kind `badArgument`, if either is malformed. Others arrive as states.
    public func connect(link: String, to address: String? = nil) throws(Problem) {
        let parsed: PairingLink
        do { parsed = try PairingLink(link) } catch { throw Problem(failure: error) }
        let host = try address.map(Self.host(at:)) ?? parsed.host
        runner.steer { $0.connect(to: host, link: parsed, at: $1) }
    }

    /// Leaves the present state, and connects with a remembered key if the host takes one.
    ///
    /// Otherwise it speaks the classic protocol, but never to an address where it has paired.
    ///
    /// - Parameter address: `HOST` or `HOST:PORT`.
    /// - Throws: A problem of the kind `badArgument`, if that is malformed. Others arrive as states.
    public func connect(to address: String) throws(Problem) {
        let host = try Self.host(at: address)
        runner.steer { $0.connect(to: host, link: nil, at: $1) }
    }

    /// Returns to the menu at once, and stops what the state ran.
    ///
    /// A native connection goes on for up to two seconds in the background, until the host has its last input.
    public func leave() { runner.steer { $0.leave(at: $1) } }

    /// Leaves, and returns when the goodbye is over. Call it before the program ends.
    public func leaveAndWait() async {
        leave()
        await withCheckedContinuation { done in runner.afterGoodbye { done.resume() } }
    }

    /// Blocks until the goodbye that `leave` began is over.
    package func waitForGoodbye() {
        let isOver = Monitor<Bool?>(nil)
        runner.afterGoodbye { isOver.update { $0 = true } }
        _ = isOver.wait { $0 }
    }

    /// Presses a button, and holds it until ``release(_:)`` or until the host is left.
    ///
    /// A tap made while not connected is never sent later. A button that is still down is, as held.
    public func press(_ button: Button) { set(button, isDown: true) }

    /// Lets go of a button.
    public func release(_ button: Button) { set(button, isDown: false) }

    /// Tells how the controller is held. A session's first sample is its centre, and moves nothing.
    ///
    /// A sample with a number that is not finite is ignored.
    public func move(_ sample: Sample) {
        runner.feed { client, now in
            if let reading = sample.reading(at: now) { client.move(reading, at: now) }
        }
    }

    /// Makes the present yaw and pitch the centre. The classic protocol cannot, and ignores it.
    public func recentre() { runner.feed { $0.connection?.recentre(at: $1) } }

    private func set(_ button: Button, isDown: Bool) {
        runner.feed { $0.set(ClassicButton.allCases[button.rawValue], isDown: isDown, at: $1) }
    }

    private static func host(at address: String) throws(Problem) -> HostAndPort {
        guard let host = HostAndPort(address, defaultPort: Product.defaultPort) else {
            let advice = "Give HOST or HOST:PORT, such as localhost:\(Product.defaultPort) or [::1]."
            throw Problem(failure: Failure(.badArguments, "\(address.quoted) is not an address. \(advice)"))
        }
        return host
    }
}
