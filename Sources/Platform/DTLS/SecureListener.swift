import Basics
import CDTLS

/// Trades cookies with clients, and keeps nothing about one until it is accepted.
package final class SecureListener {
    package enum Verdict {
        case junk
        /// Send this request for a cookie.
        case challenge(UnsafeRawBufferPointer)
        /// The client receives at the address that it claims.
        case verified
    }

    private var handle: OpaquePointer?
    private let findSecret: (_ identity: String) -> [UInt8]?

    /// It must outlive the connections that it accepts.
    package init(findSecret: @escaping (_ identity: String) -> [UInt8]?) throws(Failure) {
        self.findSecret = findSecret
        handle = tw_dtls_listener_create(
            { context, identity, key in
                let listener = Unmanaged<SecureListener>.fromOpaque(context!).takeUnretainedValue()
                guard let secret = listener.findSecret(String(cString: identity!)),
                    secret.count <= TW_DTLS_LONGEST_KEY
                else { return 0 }
                key!.update(from: secret, count: secret.count)
                return secret.count
            }, Unmanaged.passUnretained(self).toOpaque())
        guard handle != nil else { throw .noDatagramTLS }
    }

    deinit { handle.map(tw_dtls_listener_destroy) }

    /// A cookie is good for one `peer`, in the period that it was made in and the next.
    package func examine(_ hello: UnsafeRawBufferPointer, from peer: [UInt8], period: UInt64) -> Verdict {
        var reply = tw_dtls_bytes()
        let hello = tw_dtls_bytes(
            start: hello.assumingMemoryBound(to: UInt8.self).baseAddress, length: hello.count)
        let isVerified = peer.withUnsafeBufferPointer {
            tw_dtls_listen(
                handle, hello, tw_dtls_bytes(start: $0.baseAddress, length: $0.count), period, &reply)
        }
        return isVerified ? .verified : UnsafeRawBufferPointer(reply).map(Verdict.challenge) ?? .junk
    }

    /// Starts the handshake that `examine` has just verified.
    package func accept() -> SecureConnection { SecureConnection(owning: tw_dtls_accept(handle)) }
}
