import Basics
import CEvdev
import Glibc
import Posix

/// Shows events as text on standard output. It reads them from a pipe on a thread of its own, so to the loop
/// it is a stream like any other.
final class Preview {
    private(set) var input: Descriptor?
    private let hasEnded = Monitor(false)

    init() throws {
        let pipe = try Descriptor.pipe()
        try systemCall { fcntl(pipe.writing.raw, F_SETFL, O_NONBLOCK) }
        input = pipe.writing
        try spawnThread(named: "preview") { [hasEnded, reading = pipe.reading] in
            // Reports are written whole, so each read ends on a record's boundary.
            var line: [String] = []
            while let bytes = try? reading.read(upTo: 256 * MemoryLayout<input_event>.size), !bytes.isEmpty {
                Console.output.print(Self.describe(bytes, continuing: &line), terminator: "")
            }
            hasEnded.update { $0 = true }
        }
    }

    func finish(deadline: Seconds) {
        input = nil
        _ = hasEnded.wait(until: deadline) { $0 ? true : nil }
    }

    /// One line for each report.
    private static func describe(_ records: [UInt8], continuing line: inout [String]) -> String {
        var text = ""
        for start in stride(from: 0, to: records.count, by: MemoryLayout<input_event>.size) {
            let event = records.withUnsafeBytes {
                $0.loadUnaligned(fromByteOffset: start, as: input_event.self)
            }
            let name = libevdev_event_code_get_name(UInt32(event.type), UInt32(event.code)).map {
                String(cString: $0)
            }
            switch Int32(event.type) {
            case EV_SYN: text += exchange(&line, with: []).joined(separator: "  ") + "\n"
            case EV_KEY: line.append("\(name ?? "?") \(event.value == 0 ? "up" : "down")")
            case EV_REL: line.append("\(name ?? "?") \(event.value > 0 ? "+" : "")\(event.value)")
            default: line.append("\(name ?? "?") \(event.value)")
            }
        }
        return text
    }
}
