import Basics
import Foundation
import Testing
import Tinkerforge
import Wire

/// What only a client or another process reads. Tests/EndToEnd/Compatibility says the rest to a running host.
private struct RecordedWire: Decodable {
    struct Pairing: Decodable {
        let key, name, request, paired, refused: String
    }

    let pairing: Pairing
    let cooldown: String

    init(release: String) throws {
        let file = fixtures.appending(path: "\(release)/wire.json")
        self = try JSONDecoder().decode(Self.self, from: Data(contentsOf: file))
    }
}

private let fixtures = URL(filePath: #filePath).appending(path: "../../../Fixtures").standardized

private func releases() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: fixtures.path)
}

@Test(arguments: try releases())
func aClientPairsWithTheHostOf(release: String) throws {
    let pairing = try RecordedWire(release: release).pairing
    let request = PairingMessage(key: try #require([UInt8](hexadecimal: pairing.key)), name: pairing.name)
    #expect(request.bytes.hexadecimal.hasPrefix(pairing.request))
    let answers = try [pairing.paired, pairing.refused].map {
        try #require([UInt8](hexadecimal: $0)).withUnsafeBytes(PairingAnswer.init)
    }
    #expect(answers.map(\.status) == [.paired, .refused])
    #expect(answers[1].reason.contains("control right"))
}

/// The record is of a pulse of 0.7 s, with a cooldown of a minute.
@Test(arguments: try releases())
func aCooldownHoldsThatWasLeftBy(release: String) throws {
    let text = try RecordedWire(release: release).cooldown
    let pulsed = Seconds(ms: try #require(Int(text.prefix { $0 != " " })))
    let cooldown = try #require(Cooldown(record: Array(text.utf8), at: pulsed))
    #expect((60_700...61_000).contains(cooldown.remainingMs(at: pulsed)))
}
