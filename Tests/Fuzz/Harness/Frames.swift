import Sessions
import Wire

extension Subject {
    /// With the other messages that share the frames' connections.
    static let frames = Subject(name: "frames", seeds: [0, 1, 2, 4, 5, 7].map(framesSeed)) { input in
        let script = Script(input)
        var game = Game(Game.layouts[wrapping: script.setup])
        for step in script.steps {
            if game.begin(step) {
                try game.play(frame: step)
                try step.bytes.withUnsafeBytes(checkCodecs)
            }
            try game.settle()
        }
        try game.finish()
        return game.presses > 0
    }

    private static func checkCodecs(_ bytes: UnsafeRawBufferPointer) throws {
        if let read = try? ReceivedFrame(decoding: bytes) {
            let written = read.frame.bytes(
                axes: (0..<read.axisCount).map(read.axis), held: Array(read.held),
                edges: (0..<read.edgeCount).map(read.edge), records: Array(read.records.bytes))
            let again = try written.withUnsafeBytes { try ReceivedFrame(decoding: $0).frame }
            try check(again == read.frame && written.count == bytes.count, "A frame survives encoding")
        }
        if let read = try? Acknowledgement(decoding: bytes) {
            // Records that nobody knows are left out.
            let written = encoded(read)
            let again = try written.withUnsafeBytes(Acknowledgement.init(decoding:))
            try check(
                again == read && bytes.starts(with: written.prefix(31)),
                "An acknowledgement survives encoding")
        }
        if let read = try? PairingMessage(decoding: bytes) {
            try check(read.bytes.withUnsafeBytes(PairingMessage.init).key == read.key, "A key survives")
        }
        if let read = try? PairingAnswer(decoding: bytes) {
            try check(
                read.bytes.withUnsafeBytes(PairingAnswer.init).status == read.status, "A status survives")
        }
    }

    private static func encoded(_ acknowledgement: Acknowledgement) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: Acknowledgement.size)
        let size = bytes.withUnsafeMutableBytes(acknowledgement.encode)
        return Array(bytes[..<size])
    }

    /// Opens a session, moves and presses.
    static func frameSteps(mode: UInt8) -> [Script.Step] {
        let frames = (0..<4).map { (turn: UInt8) in
            var frame = Frame()
            let angle = Float(turn) / 10
            frame.sensorTime = UInt64(turn) * 16_000
            frame.attitude = SIMD4(1, angle, 0, angle)
            frame.gyro = Frame.Gyro(rates: SIMD3(1, 2, 3), sum: SIMD3(repeating: Double(angle)))
            frame.acceleration = SIMD3(0, 0, 1)
            frame.firstEdge = UInt32(turn)
            if turn > 1 { frame.date = HostTime(seconds: 100) }
            return frame.bytes(
                axes: [2, 6, 17].map { Frame.Axis(control: $0, x: 9000 * Int16(turn), y: -32768) },
                held: [turn], edges: [Frame.Edge(control: 0, isDown: turn % 2 == 1)])
        }
        return [Script.Step(action: 251, actor: 4 * mode)] + frames.map { Script.Step(action: 1, bytes: $0) }
    }

    private static func framesSeed(layout: UInt8) -> [UInt8] {
        let others = [
            encoded(Acknowledgement(.live, answering: Frame(), revision: 1)),
            PairingMessage(key: Array(1...32), name: "Desk").bytes,
            PairingAnswer(.refused, reason: "No").bytes,
        ]
        return Script.input(setup: layout, frameSteps(mode: layout) + others.map { Script.Step(bytes: $0) })
    }
}
