import Arguments
import Basics
import CProbe
import Glibc
import Posix

let floorCommand = Subcommand(
    "floor", "Be the floor: write one fixed report for each datagram. The benchmark starts this itself",
    operands: ["FIFO|uinput"], examples: ["tiltwire-bench floor /tmp/events"]
) { invocation in
    let path = invocation.operands[0]
    let output: Descriptor
    do {
        if path == "uinput" {
            let mouse = try checked(floor_create_mouse())
            output = try Descriptor { mouse }
        } else {
            output = try Descriptor(path: path, flags: O_WRONLY)
        }
    } catch {
        throw Failure(.failed, "Cannot open \(path.printable): \(error). Name a FIFO that exists, or uinput.")
    }

    // The same kind of socket as the host's, so that both take the same way through the kernel.
    let listener = try Descriptor { socket(AF_INET6, Int32(SOCK_DGRAM.rawValue), 0) }
    try listener.set(IPV6_V6ONLY, at: IPPROTO_IPV6, to: Int32(0))
    try listener.set(SO_RCVBUF, at: SOL_SOCKET, to: Int32(1 << 20))
    var address = Endpoint(.loopback, port: 0).dualStack
    try withUnsafeMutableBytes(of: &address) { bytes in
        let generic = bytes.baseAddress!.assumingMemoryBound(to: sockaddr.self)
        var size = socklen_t(bytes.count)
        try systemCall { bind(listener.raw, generic, size) }
        try systemCall { getsockname(listener.raw, generic, &size) }
    }
    Console.messages.print("Listening on UDP \(Endpoint(address))\nReady")
    try withExtendedLifetime((listener, output)) { _ = try checked(floor_serve(listener.raw, output.raw)) }
}
