import Sessions
import Wire

extension Subject {
    static let classic = Subject(name: "classic", seeds: [0, 1, 2, 4, 5, 7].map(classicSeed)) { input in
        let script = Script(input)
        var game = Game(Game.layouts[wrapping: script.setup])
        for step in script.steps {
            if game.begin(step) {
                // Odd actions are padded, or few inputs would have the one right length.
                let missing = step.action % 2 == 1 ? max(ClassicPacket.size - step.bytes.count, 0) : 0
                try (step.bytes + repeatElement(0, count: missing)).withUnsafeBytes { bytes in
                    _ = try? game.sessions.receive(classic: bytes, from: Game.peer(step.actor), at: game.now)
                    guard let packet = try? ClassicPacket(decoding: bytes) else { return }
                    let again = try packet.bytes.withUnsafeBytes(ClassicPacket.init)
                    try check(again == packet, "A packet survives encoding")
                }
            }
            try game.settle()
        }
        try game.finish()
        return game.presses > 0
    }

    private static func classicSeed(layout: UInt8) -> [UInt8] {
        let (a, c) = (ClassicButton.allCases[0], ClassicButton.allCases[2])
        let packets: [ClassicPacket] = [
            .ping, .rotation(roll: 0, pitch: 0.1, yaw: 3), .button(a, down: true), .button(c, down: true),
            .rotation(roll: 0.4, pitch: 1.5, yaw: -3), .button(a, down: false), .disconnect,
        ]
        let crowd = (1...layout * 3 + 1).map { Script.Step(action: 1, actor: $0, wait: 0) }
        return Script.input(setup: layout, packets.map { Script.Step(bytes: $0.bytes) } + crowd)
    }
}
