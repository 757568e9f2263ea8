import Basics
import CProbe
import FoundationEssentials
import Measurement
import Posix

extension Section {
    static let counts = Section(name: "counts") { bench, _ in
        guard
            let counter = try bench.preload(
                String(cString: embedded_counter()), for: "allocations and writes")
        else { return }
        for transport in Transport.all { try count(transport, with: counter, on: bench) }
    }
}

private func count(_ transport: Transport, with counter: [String: String], on bench: Bench) throws {
    let file = bench.workspace.newPath("counts")
    let variables = counter.merging(["TILTWIRE_COUNTS": file]) { $1 }
    let server = try Server(.tiltwire(), on: bench, variables: variables)
    let players = try transport.players(1, on: server)

    // A page's heartbeat allocates once a second, with or without packets. The median of short batches leaves
    // that out.
    let (packets, batches) = bench.plan.isQuick ? (20, 7) : (200, 25)
    let readings = try (0...batches).map { _ in
        try server.play(players, packets: packets)
        // The host goes on working for a moment after its write.
        sleep(for: 0.01)
        return try Counts(file, of: server)
    }
    guard readings[0].own > 0 else {
        throw server.child.failure("started without an allocation that the counter saw")
    }

    func add(_ id: String, _ name: String, _ count: (Counts) -> UInt64, target: Target?) {
        let rises = zip(readings, readings.dropFirst()).map { Double(count($1) - count($0)) }
        let each = Distribution(rises).median / Double(packets)
        guard target != nil || each > 0 else { return }
        bench.report.figures.append(
            Figure("\(id).\(transport.id)", "\(name), \(transport.name)", each, target: target))
    }
    add("allocations", "Allocations per packet in our code", \.own, target: .zero)
    add("library-allocations", "Allocations per packet in OpenSSL and wslay", \.library, target: nil)
    add("writes", "Writes to the output per packet", \.writes, target: Target(required: 1, goal: 1))
}

/// A reading of the file that Benchmarks/Embedded/counter.c keeps.
private struct Counts {
    let own: UInt64
    let library: UInt64
    let writes: UInt64

    init(_ path: String, of server: Server) throws {
        let values = try contents(of: path).withUnsafeBytes { Array($0.bindMemory(to: UInt64.self)) }
        own = values[0]
        library = values[1]
        let name = URL(filePath: server.outputName).lastPathComponent
        writes = values.dropFirst(2).enumerated().reduce(0) { sum, entry in
            let path = "/proc/\(server.child.pid)/fd/\(entry.offset)"
            let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path)
            return target?.hasSuffix("/" + name) == true ? sum + entry.element : sum
        }
    }
}
