import Basics
import Commands

/// One press of a button that must act at most once, and only while the person still expects it.
struct Tap {
    static let keys = ["tap", "run", "at"]
    static let lifetime = Caller.allowance
    /// How far a page's idea of the host's clock may run ahead.
    static let clockSlack: Seconds = 0.5

    let id: String
    let run: String
    let time: Seconds

    var deadline: Seconds { time + Self.lifetime }

    init(query: [String: String]) throws(Failure) {
        guard let id = query["tap"], (1...64).contains(id.utf8.count), let run = query["run"],
            let time = query["at"].flatMap(Seconds.init), time.isFinite
        else {
            throw Failure(
                .badArguments,
                "A tap needs tap=ID (up to 64 bytes), and run=RUN and at=SECONDS from the clock event.")
        }
        (self.id, self.run, self.time) = (id, run, time)
    }

    func refusal(inRun current: String, at now: Seconds) -> Failure? {
        let cause: String
        if run != current {
            cause = "was made before the host restarted"
        } else if now > deadline {
            cause = "took more than \(Int(Self.lifetime)) seconds to reach the host"
        } else if time > now + Self.clockSlack {
            cause = "is dated in the future"
        } else {
            return nil
        }
        return Failure(.expired, "The tap \(cause), so this request did nothing. Tap again.")
    }
}

/// One device's latest taps, so that a repeated request gets the first one's answer.
struct Taps {
    static let limit = 64

    private struct Entry {
        let id: String
        let arrival: Seconds
        var answer: JSONResponse?
        var waiting: [(JSONResponse) -> Void]
    }

    private var entries: [Entry] = []

    /// True if the tap is new, and must be given an answer with `finish`. `reply` is called once either way.
    mutating func begin(_ id: String, at now: Seconds, reply: @escaping (JSONResponse) -> Void) -> Bool {
        if let index = entries.firstIndex(where: { $0.id == id }) {
            if let answer = entries[index].answer {
                reply(answer)
            } else {
                entries[index].waiting.append(reply)
            }
            return false
        }
        if entries.count == Self.limit {
            // A tap may be forgotten only once its age alone would refuse it.
            guard entries[0].answer != nil, now > entries[0].arrival + Tap.lifetime + Tap.clockSlack else {
                reply(
                    JSONResponse(
                        Failure(.busy, "Too many taps at once, so this one did nothing. Wait a moment.")))
                return false
            }
            entries.removeFirst()
        }
        entries.append(Entry(id: id, arrival: now, waiting: [reply]))
        return true
    }

    mutating func finish(_ id: String, with answer: JSONResponse) {
        guard let index = entries.firstIndex(where: { $0.id == id }) else { return }
        entries[index].answer = answer
        for reply in exchange(&entries[index].waiting, with: []) { reply(answer) }
    }
}
