import Basics
import CEngine
import Glibc
import Posix

/// The host's UDP socket. It belongs to the loop.
package final class DatagramSocket {
    package let local: Endpoint
    private let handle: OpaquePointer

    /// `option` is the one that chooses its port.
    package init(binding endpoint: Endpoint, option: String = "--port") throws(Failure) {
        var address = endpoint.dualStack
        var opened: OpaquePointer?
        let status = tw_udp_open(&address, &opened)
        guard let opened else {
            throw Failure(listeningOn: endpoint, "UDP", option: option, Errno(-status))
        }
        handle = opened
        local = Endpoint(address)
    }

    deinit { tw_udp_close(handle) }

    /// The handler is a C function, because each hop through a closure shows in the latency.
    package func serve(
        on loop: Loop, busyPoll: Bool, context: UnsafeMutableRawPointer, _ handler: tw_datagram_handler
    ) throws(Errno) {
        let status = tw_udp_serve(handle, loop.handle, busyPoll, handler, context)
        guard status == 0 else { throw Errno(-status) }
    }

    package func send(_ bytes: UnsafeRawBufferPointer, to peer: Endpoint) {
        var address = peer.dualStack
        tw_udp_send(handle, bytes.baseAddress, bytes.count, &address)
    }

    /// How many datagrams the kernel threw away because they came faster than they were read.
    package var overflows: Int { Int(tw_udp_overflows(handle)) }
}

extension Failure {
    /// Explains a socket that could not be bound. `option` is the one that chooses its port.
    package init(listeningOn endpoint: Endpoint, _ transport: String, option: String, _ error: Errno) {
        let cure =
            switch error.code {
            case EADDRINUSE:
                "The port is in use: stop the program that has it, or choose another with \(option)."
            case EACCES: "Ports below 1024 need privileges: choose a higher one with \(option)."
            case EADDRNOTAVAIL, EINVAL:
                "Give --bind one of this machine's addresses; 'ip address' lists them."
            case EAFNOSUPPORT: "The kernel needs IPv6 sockets even for IPv4: boot it without ipv6.disable=1."
            default: "Check --bind and \(option)."
            }
        self.init(.failed, "Cannot listen on \(transport) \(endpoint): \(error). \(cure)")
    }
}
