import Foundation
import Seeded
import Testing
import Wire

private struct Vectors: Decodable {
    struct Vector<Fields: Decodable>: Decodable {
        let fields: Fields
        let hex: String

        var bytes: [UInt8] { hex.matches(of: /../).map { UInt8($0.output, radix: 16)! } }
    }

    struct FrameFields: Decodable {
        struct Axis: Decodable { let control: UInt8, x: Int16, y: Int16 }
        struct Edge: Decodable { let control: UInt8, down: Bool }

        let client, session, sequence, revision, firstEdge: UInt32
        let sensorTime: UInt64
        let date: UInt32?
        let attitude: SIMD4<Float>?
        let rates, acceleration: SIMD3<Float>?
        let rotationSum: SIMD3<Double>?
        let pictureRotation, recentreCount: UInt8
        let roundTrip: UInt16
        let goodbye: Bool
        let axes: [Axis]
        let held: [UInt8]
        let edges: [Edge]

        var frame: Frame {
            var frame = Frame()
            (frame.client, frame.session, frame.sequence) = (client, session, sequence)
            (frame.revision, frame.firstEdge, frame.sensorTime) = (revision, firstEdge, sensorTime)
            (frame.attitude, frame.acceleration) = (attitude, acceleration)
            frame.gyro = rates.map { Frame.Gyro(rates: $0, sum: rotationSum!) }
            (frame.pictureRotation, frame.recentreCount) = (pictureRotation, recentreCount)
            (frame.roundTrip, frame.isGoodbye) = (roundTrip, goodbye)
            frame.date = date.map(HostTime.init(milliseconds:))
            return frame
        }
    }

    let frames: [Vector<FrameFields>]
    let acknowledgements: [Vector<[String: UInt32]>]

    static func load() throws -> Vectors {
        let file = URL(filePath: #filePath).deletingLastPathComponent().appending(
            path: "../../Support/Vectors/frames.json")
        return try JSONDecoder().decode(Vectors.self, from: Data(contentsOf: file))
    }
}

private func decode(_ bytes: [UInt8]) throws -> Frame {
    try bytes.withUnsafeBytes { try ReceivedFrame(decoding: $0).frame }
}

@Suite struct FrameTests {
    @Test func framesMatchTheVectorsBothWays() throws {
        let vectors = try Vectors.load().frames
        #expect(vectors.count >= 5)
        for vector in vectors {
            let axes = vector.fields.axes.map { Frame.Axis(control: $0.control, x: $0.x, y: $0.y) }
            let edges = vector.fields.edges.map { Frame.Edge(control: $0.control, isDown: $0.down) }
            #expect(
                vector.fields.frame.bytes(axes: axes, held: vector.fields.held, edges: edges) == vector.bytes)
            try vector.bytes.withUnsafeBytes { bytes in
                let received = try ReceivedFrame(decoding: bytes)
                #expect(received.frame == vector.fields.frame)
                #expect((0..<received.axisCount).map(received.axis) == axes)
                #expect(Array(received.held) == vector.fields.held)
                #expect((0..<received.edgeCount).map(received.edge) == edges)
            }
        }
    }

    @Test func acknowledgementsMatchTheVectorsBothWays() throws {
        let vectors = try Vectors.load().acknowledgements
        #expect(vectors.count >= 4)
        for vector in vectors {
            // Bytes that follow are ignored, unless they complete the next field.
            let ack = try (vector.bytes + (vector.bytes.count == 30 ? [] : [9, 9])).withUnsafeBytes(
                Acknowledgement.init(decoding:))
            var fields: [String: UInt32] = [
                "status": UInt32(ack.status.rawValue), "gamepad": UInt32(ack.gamepad), "client": ack.client,
                "session": ack.session, "sequence": ack.sequence, "revision": ack.revision,
                "edgesTaken": ack.edgesTaken,
                "strongRumble": UInt32(ack.strongRumble), "weakRumble": UInt32(ack.weakRumble),
            ]
            fields["time"] = ack.time?.milliseconds
            fields["player"] = ack.player.map(UInt32.init)
            #expect(fields == vector.fields)
            var bytes = [UInt8](repeating: 0, count: Acknowledgement.size)
            let size = bytes.withUnsafeMutableBytes(ack.encode(into:))
            #expect(Array(bytes[..<size]) == vector.bytes)
        }
    }

    @Test func everyOtherLengthIsRefused() {
        let bytes = Frame().bytes(held: [1], edges: [Frame.Edge(control: 1, isDown: true)])
        for length in 0..<bytes.count {
            #expect(throws: Malformed.wrongLength) { try decode(Array(bytes[..<length])) }
        }
        #expect(throws: Malformed.wrongLength) { try decode(bytes + [0]) }
        let axes = [Frame.Axis](repeating: Frame.Axis(control: 0, x: 0, y: 0), count: Frame.axisLimit + 1)
        #expect(throws: Malformed.wrongLength) { try decode(Frame().bytes(axes: axes)) }
        #expect(throws: Malformed.unknownType) { try decode([2] + bytes.dropFirst()) }
    }

    @Test func theFlagAloneMakesNoDate() throws {
        for axes in [[], [Frame.Axis(control: 254, x: 1, y: 2)]] {
            var bytes = Frame().bytes(axes: axes, held: [255])
            bytes[2] |= 16
            #expect(try decode(bytes) == Frame())
        }
    }

    @Test func numbersThatNoSensorGivesAreRefused() {
        let faults: [(inout Frame) -> Void] = [
            { $0.attitude = .zero }, { $0.attitude = [.nan, 0, 0, 0] }, { $0.acceleration = [0, 1e9, 0] },
            { $0.gyro = Frame.Gyro(rates: .zero, sum: [0, 0, .infinity]) }, { $0.pictureRotation = 4 },
        ]
        for fault in faults {
            var frame = Frame()
            fault(&frame)
            #expect(throws: Malformed.badNumber) { try decode(frame.bytes()) }
        }
    }
}
