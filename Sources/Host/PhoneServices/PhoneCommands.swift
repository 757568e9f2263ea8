import Access
import Basics
import Commands
import Posix

/// A service's arguments, with the two that every service takes beside its own.
private struct ServiceArguments<Service: PhoneService>: Decodable {
    private struct Common: Decodable {
        let device: String?
        let timeout: Seconds?
    }

    let device: String?
    let timeout: Seconds?
    let service: Service

    init(from decoder: any Decoder) throws {
        let common = try Common(from: decoder)
        (device, timeout, service) = (common.device, common.timeout, try Service(from: decoder))
    }
}

private struct PageReply: Decodable {
    private static let codes: [Failure.Code] = [.unsupported, .declined, .busy]

    let id: String
    let result: JSONValue?
    let error: Failure?

    /// A page cannot pass its failure off as another kind, such as a relay's.
    var outcome: Result<JSONValue, Failure> {
        guard let error else { return .success(result ?? .object([:])) }
        return .failure(Failure(Self.codes.contains(error.code) ? error.code : .failed, error.message.asLine))
    }
}

private struct Note: Decodable {
    let message: String
}

extension PhoneTasks {
    private static let timeoutLimit: Seconds = 120

    /// Each service has a handler of the same name in Sources/Pages/services/services-handlers.js.
    package static func commands(on phones: @escaping Provider<PhoneTasks>) -> [Command] {
        let notes = Monitor(Throttle(burst: 20, interval: 3))
        return [
            offer(
                on: phones, "vibrate", Vibration.self, takes: ["[ms]", "[pattern]"], timeout: 10,
                "Make a phone vibrate"),
            offer(on: phones, "sound", Sound.self, takes: ["[name]"], timeout: 10, "Play a sound on a phone"),
            offer(
                on: phones, "location", Location.self, takes: [], timeout: 60,
                "Ask a phone's holder for its location"),
            offer(
                on: phones, "pick", Pick.self, takes: ["[kind]", "[prompt]"], timeout: 60,
                "Ask a phone's holder for a date or a time"),
            offer(
                on: phones, "record", VoiceRecording.self, takes: ["[seconds]"], timeout: 60,
                "Record on a phone, and play it back there"),
            offer(
                on: phones, "measure", RoundTrips.self, takes: ["[seconds]"], timeout: 10,
                "Time the frames of a phone that is playing"),
            Command(
                "phone.reply", right: nil, summary: "Answer a task that the calling page was sent",
                takes: ["id", "[result]", "[error]"]
            ) {
                (reply: PageReply, caller) in
                try phones().reply(to: reply.id, with: reply.outcome, from: caller)
                return Empty()
            },
            Command("phone.log", right: nil, summary: "Write a message to the host's log", takes: ["message"])
            {
                (note: Note, caller) in
                guard notes.update({ $0.admits(at: uptime()) }) else {
                    throw Failure(.busy, "Too many messages, so this one was not logged. Wait 3 seconds.")
                }
                try phones().host.log.write("A message from \(caller.id): \(note.message.asLine)")
                return Empty()
            },
        ]
    }

    private static func offer<Service: PhoneService>(
        on phones: @escaping Provider<PhoneTasks>, _ name: String, _: Service.Type,
        takes arguments: [Command.Argument], timeout: Seconds,
        _ summary: String
    ) -> Command {
        Command(
            "phone.\(name)", right: .admin, summary: summary, takes: arguments + ["[device]", "[timeout]"],
            timeLimit: timeoutLimit + 2 * VoiceRecording.limit
        ) {
            (given: ServiceArguments<Service>, caller) -> Service.Reply in
            var service = given.service
            try service.complete()
            let time = try length(given.timeout ?? timeout, for: "timeout", upTo: Self.timeoutLimit)
            let result = try phones().ask(
                given.device, for: name, JSON.decode(from: JSON.bytes(service)),
                within: time + service.duration,
                by: caller)
            guard let reply: Service.Reply = try? JSON.decode(from: JSON.bytes(result)),
                service.accepts(reply)
            else {
                throw Failure(
                    .failed, "The phone's answer is not one that 'phone.\(name)' gives. Reload its page.")
            }
            return reply
        }
    }
}

extension String {
    /// A page's text, fit for a log or a terminal.
    fileprivate var asLine: String {
        let shown = String(UnicodeScalarView(unicodeScalars.prefix(500)))
        return shown.printable + (shown.utf8.count < utf8.count ? "…" : "")
    }
}
