import Basics
import Wire

extension Sessions {
    package struct FrameOutcome {
        /// To be sent once the reports are written.
        package var acknowledgement: Acknowledgement?
        /// Set if the frame changed nothing.
        package var drop: Drop?
    }

    /// Takes one frame from a sender whose device the transport has authenticated.
    package mutating func receive(
        frame bytes: UnsafeRawBufferPointer, from sender: Sender, at now: Seconds
    ) -> FrameOutcome {
        let received: ReceivedFrame
        do { received = try ReceivedFrame(decoding: bytes) } catch { return FrameOutcome(drop: Drop(error)) }
        let frame = received.frame
        // A host that was suspended reads what queued up before its timer fires, and those presses are stale.
        expire(at: now)

        guard
            let index = all.firstIndex(where: {
                $0.sender.device == sender.device && $0.stream?.client == frame.client
            }),
            let stream = all[index].stream
        else { return open(for: frame, from: sender, at: now) }

        guard frame.session == stream.token || frame.session == 0 else {
            return answer(frame, .ended, .noSession)
        }
        guard stream.isNew(frame) else { return answer(frame, live: index, .outdated) }
        if frame.session == 0, stream.isStarted {
            // The client has given up on this session, and with it on its unacknowledged edges.
            end(.replaced, at: index)
            return open(for: frame, from: sender, at: now)
        }
        all[index].hear(sender, at: now)
        if frame.session != 0 { all[index].apply(received, bindings, &desktop) }
        var outcome = answer(frame, live: index)
        if frame.isGoodbye {
            end(.goodbye, at: index)
            outcome.acknowledgement?.status = .ended
        }
        return outcome
    }

    private mutating func open(for frame: Frame, from sender: Sender, at now: Seconds) -> FrameOutcome {
        guard let device = sender.device, players[device] != nil else {
            return FrameOutcome(drop: .notAllowed)
        }
        guard frame.session == 0, !frame.isGoodbye else { return answer(frame, .ended, .noSession) }
        do {
            let index = try open(
                for: sender, stream: FrameStream(opening: frame, token: nextToken()), at: now)
            all[index].follow(frame, &desktop)
            return answer(frame, live: index)
        } catch {
            return answer(frame, .full, error)
        }
    }

    private func answer(_ frame: Frame, _ status: Acknowledgement.Status, _ drop: Drop?) -> FrameOutcome {
        FrameOutcome(
            acknowledgement: Acknowledgement(status, answering: frame, revision: bindings.revision),
            drop: drop)
    }

    private func answer(_ frame: Frame, live index: Int, _ drop: Drop? = nil) -> FrameOutcome {
        var outcome = answer(frame, .live, drop)
        outcome.acknowledgement?.session = all[index].stream?.token ?? 0
        outcome.acknowledgement?.edgesTaken = all[index].stream?.edgesTaken ?? 0
        return outcome
    }
}
