import Basics
import Engine
import Glibc
import Posix

/// The web port.
package struct Listener: Sendable {
    let socket: Descriptor
    /// With the port that the system chose, if 0 was asked for.
    package let endpoint: Endpoint

    package init(on wanted: Endpoint) throws(Failure) {
        do {
            let socket = try Descriptor(family: wanted.family, type: SOCK_STREAM)
            var (on, off): (Int32, Int32) = (1, 0)
            setsockopt(socket.raw, SOL_SOCKET, SO_REUSEADDR, &on, 4)
            setsockopt(socket.raw, Int32(IPPROTO_IPV6), IPV6_V6ONLY, &off, 4)
            try systemCall { wanted.withSocketAddress { bind(socket.raw, $0, $1) } }
            try systemCall { listen(socket.raw, Int32(SOMAXCONN)) }
            // Both families keep the port at the same place.
            var bound = sockaddr_in6()
            var length = socklen_t(MemoryLayout.size(ofValue: bound))
            try systemCall {
                withUnsafeMutableBytes(of: &bound) {
                    getsockname(socket.raw, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), &length)
                }
            }
            self.socket = socket
            endpoint = Endpoint(wanted.address, port: UInt16(bigEndian: bound.sin6_port), scope: wanted.scope)
        } catch {
            throw Failure(listeningOn: wanted, "TCP", option: "--web-port", error)
        }
    }
}
