import Basics

/// Something that a phone's page can do: the arguments that it takes, and the reply that it must give.
protocol PhoneService: Codable, Sendable {
    associatedtype Reply: Codable & Sendable

    /// How long the work itself takes, which the time-out does not count.
    var duration: Seconds { get }

    /// Refuses what is out of range, and fills in the defaults.
    mutating func complete() throws(Failure)
    func accepts(_ reply: Reply) -> Bool
}

extension PhoneService {
    var duration: Seconds { 0 }

    func complete() {}
    func accepts(_ reply: Reply) -> Bool { true }
}

struct Vibration: PhoneService {
    typealias Reply = Empty
    private static let stepLimit = 21
    private static let msLimit = 10_000

    let ms: Int?
    /// Milliseconds on and off by turns.
    var pattern: [Int]?

    mutating func complete() throws(Failure) {
        let steps = pattern ?? [ms ?? 200]
        guard ms == nil || pattern == nil, (1...Self.stepLimit).contains(steps.count),
            steps.allSatisfy((1...Self.msLimit).contains), steps.reduce(0, +) <= Self.msLimit
        else {
            throw Failure(
                .badArguments,
                "Give either 'ms' or a 'pattern' of up to \(Self.stepLimit) lengths: each at least 1 ms, and "
                    + "\(Self.msLimit) ms at most in all.")
        }
        pattern = steps
    }
}

struct Sound: PhoneService {
    typealias Reply = Empty

    var name: String?

    var duration: Seconds { 2 }

    mutating func complete() throws(Failure) {
        name = try choice(name, for: "name", among: ["beep", "chime", "alarm"])
    }
}

struct Location: PhoneService {
    struct Reply: Codable {
        /// In degrees.
        let latitude: Double
        let longitude: Double
        /// Metres, or null: the field is there even if the phone cannot tell.
        let altitude: JSONValue
        /// In metres.
        let accuracy: Double
        let ageMs: Int
    }

    func accepts(_ reply: Reply) -> Bool {
        switch reply.altitude {
        case .null, .number:
            abs(reply.latitude) <= 90 && abs(reply.longitude) <= 180 && (0..<5000).contains(reply.ageMs)
        default: false
        }
    }
}

struct Pick: PhoneService {
    struct Reply: Codable {
        let value: String
    }

    private static let promptLimit = 200
    private static let shapes = ["date": "0000-00-00", "time": "00:00", "datetime": "0000-00-00T00:00"]

    var kind: String?
    let prompt: String?

    mutating func complete() throws(Failure) {
        kind = try choice(kind, for: "kind", among: Self.shapes.keys.sorted())
        guard (prompt ?? "").unicodeScalars.count <= Self.promptLimit else {
            throw Failure(.badArguments, "The field 'prompt' holds \(Self.promptLimit) characters at most.")
        }
    }

    func accepts(_ reply: Reply) -> Bool {
        String(reply.value.map { $0.isASCII && $0.isNumber ? "0" : $0 }) == kind.flatMap { Self.shapes[$0] }
    }
}

struct VoiceRecording: PhoneService {
    struct Reply: Codable {
        let seconds: Double
        /// The loudest sample, from 0 to 1.
        let peak: Double
    }

    static let limit: Seconds = 30

    var seconds: Seconds?

    /// It is played back too.
    var duration: Seconds { 2 * (seconds ?? 0) }

    mutating func complete() throws(Failure) {
        seconds = try length(seconds ?? 5, for: "seconds", upTo: Self.limit)
    }
}

struct RoundTrips: PhoneService {
    struct Reply: Codable {
        /// All that were sent.
        let frames: Int
        /// Of those that were answered.
        let roundTripsMs: [Double]
        /// Samples a second.
        let sensorRate: Double
    }

    var seconds: Seconds?

    /// The last answers are waited for.
    var duration: Seconds { (seconds ?? 0) + 1 }

    mutating func complete() throws(Failure) { seconds = try length(seconds ?? 10, for: "seconds", upTo: 30) }

    func accepts(_ reply: Reply) -> Bool {
        !reply.roundTripsMs.isEmpty && reply.roundTripsMs.count <= reply.frames && reply.sensorRate >= 0
            && reply.roundTripsMs.allSatisfy((0...60_000).contains)
    }
}

func length(_ given: Seconds, for field: String, upTo limit: Seconds) throws(Failure) -> Seconds {
    guard (1...limit).contains(given) else {
        throw Failure(.badArguments, "The field '\(field)' takes 1 to \(Int(limit)) seconds, not \(given).")
    }
    return given
}

/// The first is the default.
private func choice(_ given: String?, for field: String, among names: [String]) throws(Failure) -> String {
    guard let given else { return names[0] }
    guard names.contains(given) else {
        throw Failure(
            .badArguments,
            "The field '\(field)' takes \(names.joined(separator: ", ")), not \(given.quoted)."
                + suggestion(for: given, among: names))
    }
    return given
}
