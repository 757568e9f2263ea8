import Basics
import CProbe
import FoundationEssentials
import Glibc
import Measurement
import Posix

extension Section {
    static let counts = Section(name: "counts") { bench, _ in
        let (source, library) = (bench.workspace.newPath("counter.c"), bench.workspace.newPath("counter.so"))
        try Descriptor(path: source, flags: O_WRONLY | O_CREAT).write(
            Array(String(cString: embedded_counter()).utf8))
        do {
            let compile = ["cc", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library, source]
            try Child(compile, in: bench.workspace).finish()
        } catch {
            bench.report.note(
                "Allocations and writes were not counted. That needs a C compiler, such as gcc.")
            return
        }
        for transport in Transport.all { try count(transport, preloading: library, on: bench) }
    }
}

private func count(_ transport: Transport, preloading library: String, on bench: Bench) throws {
    let file = bench.workspace.newPath("counts")
    // LD_PRELOAD splits at spaces and colons, which the name within the child's folder cannot have.
    let variables = ["LD_PRELOAD": "./" + URL(filePath: library).lastPathComponent, "TILTWIRE_COUNTS": file]
    let server = try Server(.tiltwire(), on: bench, variables: variables)
    let players = try transport.players(1, on: server)

    func counts(after packets: Int) throws -> Counts {
        try server.play(players, packets: packets)
        // The host goes on working for a moment after its write.
        sleep(for: 0.05)
        return try Counts(file, of: server)
    }
    let packets = bench.plan.samples
    let before = try counts(after: 10)
    let after = try counts(after: packets)
    guard before.own > 0 else {
        throw server.child.failure("started without an allocation that the counter saw")
    }

    func add(_ id: String, _ name: String, _ count: (Counts) -> UInt64, target: Target?) {
        let each = Double(count(after) - count(before)) / Double(packets)
        bench.report.figures.append(
            Figure("\(id).\(transport.id)", "\(name), \(transport.name)", each, target: target))
    }
    add("allocations", "Allocations per packet in our code", \.own, target: .zero)
    if after.library > before.library {
        add("library-allocations", "Allocations per packet in OpenSSL and wslay", \.library, target: nil)
    }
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
            let link = "/proc/\(server.child.pid)/fd/\(entry.offset)"
            let target = try? FileManager.default.destinationOfSymbolicLink(atPath: link)
            return target?.hasSuffix("/" + name) == true ? sum + entry.element : sum
        }
    }
}
