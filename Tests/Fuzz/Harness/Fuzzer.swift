// What libFuzzer calls. Tests/Fuzz/run sets the two variables.
import Glibc
import Posix

private func variable(_ name: String) -> String { getenv(name).map { String(cString: $0) } ?? "" }

private let subject = Subject.all.first { $0.name == variable("SUBJECT") }

@_cdecl("LLVMFuzzerInitialize")
package func writeSeeds(_: UnsafeRawPointer, _: UnsafeRawPointer) -> Int32 {
    guard let subject else {
        print("There is no subject \(variable("SUBJECT")). Choose among \(Subject.all).")
        exit(2)
    }
    for (index, seed) in subject.seeds.enumerated() {
        let path = "\(variable("CORPUS"))/seed-\(index)"
        do { try Descriptor(path: path, flags: O_WRONLY | O_CREAT | O_TRUNC).write(seed) } catch {
            print("Cannot write \(path): \(error).")
            exit(2)
        }
    }
    return 0
}

@_cdecl("LLVMFuzzerTestOneInput")
package func tryInput(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
    do { _ = try subject?.run(Array(UnsafeBufferPointer(start: start, count: count))) } catch {
        fatalError("\(error)")
    }
    return 0
}
