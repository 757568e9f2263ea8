import Basics
import CZlib
import DSUProtocol
import Sessions

extension Subject {
    /// Requests from emulators, between the frames of the players whom they watch.
    static let dsu = Subject(name: "dsu", seeds: dsuSeeds) { input in
        let script = Script(input)
        var game = Game(Game.layouts[wrapping: script.setup])
        game.sessions.givesEveryoneAGamepad = true
        var server = DSUServer(id: 1)
        var hasSentData = false
        for step in script.steps {
            var sent: [[UInt8]] = []
            func send(_ bytes: UnsafeRawBufferPointer, to _: Endpoint) { sent.append(Array(bytes)) }

            if game.begin(step) {
                if step.action < 128 {
                    try game.play(frame: step)
                } else {
                    let request = step.action % 2 == 1 ? sealed(step.bytes) : step.bytes
                    request.withUnsafeBytes {
                        server.receive($0, from: Game.peer(step.actor), at: game.now, send: send)
                    }
                }
            }
            try game.settle()
            let changed = exchange(&game.sessions.output.changedSeats, with: 0)
            for seat in game.sessions.output.seats where changed >> (seat.number - 1) & 1 == 1 {
                server.follow(seat, at: game.now, send: send)
            }
            server.advance(to: game.now, send: send)
            try check(server.deadline(at: game.now) > game.now, "The timer does not spin")
            for message in sent {
                try check(message == sealed(message), "An answer has the right length and checksum")
                guard message.count == 100 else { continue }
                hasSentData = true
                let sensors = stride(from: 76, to: 100, by: 4).map { offset in
                    message.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: Float.self) }
                }
                try check(sensors.allSatisfy(\.isFinite), "Motion is finite")
            }
        }
        try game.finish()
        return hasSentData
    }

    /// With its length and its CRC-32 put right.
    private static func sealed(_ message: [UInt8]) -> [UInt8] {
        guard message.count >= 16 else { return message }
        var bytes = message
        bytes.overwrite(at: 6, with: UInt32(bytes.count - 16))
        bytes.overwrite(at: 8, with: 0)
        bytes.overwrite(at: 8, with: UInt32(crc32_z(0, bytes, bytes.count)))
        return bytes
    }

    private static var dsuSeeds: [[UInt8]] {
        func request(kind: UInt8, _ payload: [UInt8]) -> Script.Step {
            let head: [UInt8] = Array("DSUC".utf8) + [0xe9, 3] + repeatElement(0, count: 10)
            return Script.Step(action: 129, bytes: head + [kind, 0, 0x10, 0] + payload)
        }
        let selections: [[UInt8]] = [
            [0, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0, 0], [2, 0, 0x02, 0x54, 0x57, 0, 0, 1],
        ]
        return selections.map {
            let requests = [
                request(kind: 0, []), request(kind: 1, [2, 0, 0, 0, 0, 3]), request(kind: 2, $0),
            ]
            return Script.input(setup: 4, requests + frameSteps(mode: 0))
        }
    }
}
