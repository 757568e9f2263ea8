import Basics
import Connections
import Posix
import Wire

/// Stands in for the phone page on a bad network: the real client's frames and repeats, over a WebSocket
/// that is dialled anew when it closes or falls silent.
final class PageConnection: HostConnection {
    /// As long as the page waits.
    private static let silenceLimit: Seconds = 4

    /// Its thread hands it over, and does not touch it again.
    private struct Dialled: @unchecked Sendable { let webSocket: WebSocket? }

    private let port: UInt16
    private let cookie: String
    private var sender = FrameSender(client: .random(in: 1...UInt32.max))
    private var webSocket: WebSocket?
    private var dialling: Monitor<Dialled?>?
    private var giveUp: Seconds

    init(_ invitation: Invitation) throws {
        port = invitation.port
        cookie = try invitation.redeem()
        webSocket = try WebSocket(port: port, cookie: cookie)
        giveUp = uptime() + Self.silenceLimit
    }

    var status: ConnectionStatus {
        sender.hasLeft
            ? .closed : sender.hasSession ? .connected(Endpoint(.loopback, port: port)) : .interrupted
    }
    var sockets: [Int32] { webSocket.map { [$0.socket.raw] } ?? [] }
    var deadline: Seconds { min(sender.deadline, giveUp) }
    var roundTrip: Seconds? { sender.roundTrip }
    var acknowledgement: Acknowledgement? { sender.acknowledgement }
    var acceptance: Acceptance? { nil }
    var isSettled: Bool { sender.isSettled }

    func advance(at now: Seconds) {
        if let dialled = dialling?.update({ $0 }) {
            (webSocket, dialling, giveUp) = (dialled.webSocket, nil, now + Self.silenceLimit)
        }
        if now >= giveUp || (webSocket == nil && dialling == nil) { redial(at: now) }
        do {
            while let message = try webSocket?.nextMessage() {
                sender.receive(try message.withUnsafeBytes { try Acknowledgement(decoding: $0) }, at: now)
                giveUp = now + Self.silenceLimit
            }
            if let frame = sender.nextFrame(at: now), let webSocket {
                try webSocket.socket.write(webSocket.seal(frame), before: now)
            }
        } catch {
            webSocket = nil
        }
    }

    func move(_ reading: SensorReading, at now: Seconds) {
        sender.move(reading)
        advance(at: now)
    }

    func set(_ button: ClassicButton, isDown: Bool, at now: Seconds) {
        sender.set(UInt8(button.index), isDown: isDown)
        advance(at: now)
    }

    func recentre(at _: Seconds) { sender.recentre() }
    func askForReceipt(at _: Seconds) {}
    func leave(at now: Seconds) { sender.leave(at: now) }

    /// On a thread, since under loss a handshake can take many seconds.
    private func redial(at now: Seconds) {
        let outcome = Monitor<Dialled?>(nil)
        (webSocket, dialling, giveUp) = (nil, outcome, now + Self.silenceLimit)
        try? spawnThread(named: "dialler") { [port, cookie] in
            let dialled = Dialled(webSocket: try? WebSocket(port: port, cookie: cookie))
            outcome.update { $0 = dialled }
        }
    }
}
