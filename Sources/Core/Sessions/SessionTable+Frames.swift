import Basics
import Wire

extension SessionTable {
    /// A client sends every 100 ms, so a session this quiet whose device opens another was left behind.
    private static var abandonedAfter: Seconds { 0.45 }

    package struct FrameOutcome {
        /// To be sent once the reports are written.
        package var acknowledgement: Acknowledgement?
        /// Set if the frame changed nothing.
        package var drop: Drop?
        /// Whether the client can do without the acknowledgement, unless it brings rumble.
        package var isOptional = false
    }

    /// Takes one frame from a sender whose device the transport has authenticated.
    package mutating func receive(
        frame bytes: UnsafeRawBufferPointer, from sender: Sender, at now: Seconds
    ) -> FrameOutcome {
        let received: ReceivedFrame
        do { received = try ReceivedFrame(decoding: bytes) } catch { return FrameOutcome(drop: Drop(error)) }
        let frame = received.frame

        guard let index = unlessExpired(index(of: frame.client, on: sender.device), at: now),
            let stream = all[index].stream
        else { return open(for: frame, from: sender, at: now) }
        guard frame.session == stream.token || frame.session == 0 else {
            return refuse(frame, of: sender, .noSession)
        }
        guard stream.isNew(frame) else { return answer(frame, for: index, .outdated) }
        if frame.session == 0, stream.isStarted {
            // The client has given up on this session, and with it on its unacknowledged edges.
            end(.replaced, at: index)
            return open(for: frame, from: sender, at: now)
        }
        all[index].stream?.sequence = frame.sequence
        let age =
            frame.age(at: now) ?? all[index].stream?.ageGuess.age(of: frame, over: sender.transport, at: now)
            ?? 0
        guard age < Frame.timeout else { return answer(frame, for: index, .late) }
        if all[index].stream?.adopts(sender, at: now) == true { all[index].sender = sender }
        all[index].hear(at: now, age: age)
        if frame.session != 0 { all[index].apply(received, &output) }
        var outcome = answer(frame, for: index)
        if frame.isGoodbye {
            end(.goodbye, at: index)
            outcome.acknowledgement?.status = .ended
        } else {
            // A POST has its response anyway.
            outcome.isOptional = frame.needsNoAnswer && frame.session != 0 && sender.transport != .post
        }
        return outcome
    }

    /// Through a pointer, since the array would copy each session that it looks at.
    private func index(of client: UInt32, on device: DeviceID?) -> Int? {
        all.withUnsafeBufferPointer { all in
            all.indices.first { all[$0].sender.device == device && all[$0].stream?.client == client }
        }
    }

    @inline(never)
    private mutating func open(for frame: Frame, from sender: Sender, at now: Seconds) -> FrameOutcome {
        guard let device = sender.device, devices[device] != nil else {
            return FrameOutcome(drop: .notAllowed)
        }
        // A goodbye takes every path, so a second copy is no news.
        if frame.isGoodbye { return refuse(frame, of: sender, .outdated) }
        guard frame.session == 0 else { return refuse(frame, of: sender, .noSession) }
        // The refusal tells the time, which is all that a client lacks whose clock stood while it slept.
        guard frame.age(at: now) ?? 0 < Frame.timeout else { return refuse(frame, of: sender, .late) }
        // So that a reloaded page gets its own number back.
        end(.replaced) { $0.sender.device == device && now - $0.lastHeard > Self.abandonedAfter }
        do {
            let index = try open(
                for: sender, stream: FrameStream(opening: frame, token: nextToken()), at: now)
            all[index].follow(frame, &output)
            return answer(frame, for: index)
        } catch {
            return refuse(frame, of: sender, error)
        }
    }

    @inline(never)
    private func refuse(_ frame: Frame, of sender: Sender, _ drop: Drop) -> FrameOutcome {
        let status: Acknowledgement.Status = drop == .hostFull ? .full : .ended
        return FrameOutcome(
            acknowledgement: Acknowledgement(
                status, answering: frame, revision: layout(for: sender.device).revision), drop: drop)
    }

    private func answer(_ frame: Frame, for index: Int, _ drop: Drop? = nil) -> FrameOutcome {
        var acknowledgement = Acknowledgement(.live, answering: frame, revision: all[index].layout.revision)
        acknowledgement.session = all[index].stream?.token ?? 0
        acknowledgement.edgesTaken = all[index].stream?.edgesTaken ?? 0
        acknowledgement.player = all[index].player
        acknowledgement.gamepad = all[index].gamepad ?? 0
        acknowledgement.switches = all[index].bindings.switches
        return FrameOutcome(acknowledgement: acknowledgement, drop: drop)
    }
}
