import Motion
import Wire

/// What a session remembers of its frames, in order to take each edge once and no frame twice.
struct FrameStream: Sendable {
    let client: UInt32
    /// Only frames that name it can press anything, so those made before the session began cannot.
    let token: UInt32
    /// Whether the client has begun to use the token.
    var isStarted = false
    var sequence: UInt32
    var edgesTaken: UInt32 = 0
    var pictureRotation: UInt8
    var recentreCount: UInt8
    var roundTrip: UInt16 = 0

    init(opening frame: Frame, token: UInt32) {
        self.token = token
        client = frame.client
        sequence = frame.sequence
        pictureRotation = frame.pictureRotation
        recentreCount = frame.recentreCount
    }

    /// Sequence numbers may wrap around.
    func isNew(_ frame: Frame) -> Bool { Int32(truncatingIfNeeded: frame.sequence &- sequence) > 0 }
}

extension Session {
    /// Takes a frame that is new and names this session. Motion goes first, so that a click lands on target.
    mutating func apply(_ received: ReceivedFrame, _ bindings: Bindings, _ desktop: inout Desktop) {
        guard var stream else { return }
        let frame = received.frame
        if frame.pictureRotation != stream.pictureRotation { injector.reanchor() }
        if frame.recentreCount != stream.recentreCount { recentre() }
        follow(frame, &desktop)

        let alreadyTaken = Int(Int32(truncatingIfNeeded: stream.edgesTaken &- frame.firstEdge))
        for index in stride(from: max(alreadyTaken, 0), to: received.edgeCount, by: 1) {
            let edge = received.edge(index)
            if let control = bindings.control(edge.control, revision: frame.revision) {
                set(control, down: edge.isDown, bindings, &desktop)
            }
            stream.edgesTaken = frame.firstEdge &+ UInt32(index + 1)
        }
        hold(exactly: received, bindings, &desktop)

        stream.isStarted = true
        stream.sequence = frame.sequence
        stream.pictureRotation = frame.pictureRotation
        stream.recentreCount = frame.recentreCount
        stream.roundTrip = frame.roundTrip
        self.stream = stream
    }

    mutating func follow(_ frame: Frame, _ desktop: inout Desktop) {
        guard let quaternion = frame.attitude else { return }
        turn(to: Attitude(quaternion: quaternion), at: Double(frame.sensorTime) / 1e6, &desktop)
    }

    private mutating func hold(
        exactly received: ReceivedFrame, _ bindings: Bindings, _ desktop: inout Desktop
    ) {
        var wanted = ControlSet()
        for number in received.held {
            guard let control = bindings.control(number, revision: received.frame.revision) else { continue }
            wanted[control] = true
            set(control, down: true, bindings, &desktop)
        }
        release(held.subtracting(wanted), bindings, &desktop)
    }
}
