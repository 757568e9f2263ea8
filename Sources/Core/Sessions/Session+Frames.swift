import Motion
import Wire

extension Session {
    /// Takes a frame that is new and names this session. Motion goes first, so that a click lands on target.
    mutating func apply(_ received: ReceivedFrame, _ output: inout OutputState) {
        guard var stream else { return }
        let frame = received.frame
        if frame.pictureRotation != stream.pictureRotation { pictureDidRotate() }
        if frame.recentreCount != stream.recentreCount { recentre() }
        follow(frame, &output)
        if !layout.analogueControls.isEmpty { moveAnalogues(as: received, &output) }
        if hasGamepad { output.takeRecords(of: received, atSeat: seat) }
        if received.edgeCount > 0 { takeEdges(of: received, &stream, &output) }
        hold(exactly: received, &stream, &output)
        if let control = layout.shakeControl { tap(control, ifShakenIn: frame, &output) }
        if bindings.awaitsFrame { followUp(on: received, &output) }
        if !received.records.bytes.isEmpty, let sums = received.gestures { take(sums, &output) }

        stream.isStarted = true
        stream.pictureRotation = frame.pictureRotation
        stream.recentreCount = frame.recentreCount
        stream.roundTrip = frame.roundTrip
        self.stream = stream
    }

    /// Decides the presses that waited for a frame, and brings held sticks into a new layer at once.
    @inline(never)
    private mutating func followUp(on received: ReceivedFrame, _ output: inout OutputState) {
        decidePresses(isDated: received.frame.date != nil, &output)
        if layout.hasBoundAnalogues { moveAnalogues(as: received, &output) }
        bindings.awaitsFrame = !bindings.undecided.isEmpty
    }

    mutating func follow(_ frame: Frame, _ output: inout OutputState) {
        let reading = Seat.Reading(
            attitude: frame.attitude.map(Attitude.init(quaternion:)), rates: frame.gyro?.rates,
            acceleration: frame.acceleration, time: Double(frame.sensorTime) / 1e6, turned: frame.gyro?.sum,
            session: id)
        // A frame that asks for a session moves nothing.
        follow(reading, rates: frame.session == 0 ? nil : reading.rates, &output)
    }

    @inline(never)
    private mutating func takeEdges(
        of received: ReceivedFrame, _ stream: inout FrameStream, _ output: inout OutputState
    ) {
        let frame = received.frame
        let alreadyTaken = Int(Int32(truncatingIfNeeded: stream.edgesTaken &- frame.firstEdge))
        for index in stride(from: max(alreadyTaken, 0), to: received.edgeCount, by: 1) {
            let edge = received.edge(index)
            if let control = layout.control(edge.control, revision: frame.revision) {
                set(control, down: edge.isDown, &output)
            }
            stream.outdated[edge.control] = false
            stream.edgesTaken = frame.firstEdge &+ UInt32(index + 1)
        }
    }

    private mutating func hold(
        exactly received: ReceivedFrame, _ stream: inout FrameStream, _ output: inout OutputState
    ) {
        let revision = received.frame.revision
        var wanted = ControlSet()
        stream.listed = ControlSet()
        for number in received.held {
            stream.listed[number] = revision == 0
            guard revision != 0 || !stream.outdated[number],
                let control = layout.control(number, revision: revision)
            else {
                continue
            }
            wanted[control] = true
            set(control, down: true, isFresh: false, &output)
        }
        if held != wanted { release(held.subtracting(wanted), &output) }
    }
}
