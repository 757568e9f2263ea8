import Basics
import CDTLS

/// A new, self-signed certificate for connections whose ends know each other's by its SHA-256 digest.
package final class ChannelCertificate {
    package let fingerprint: [UInt8]
    private let handle: OpaquePointer

    package init() throws(Failure) {
        var fingerprint = [UInt8](repeating: 0, count: Int(TW_DTLS_FINGERPRINT_SIZE))
        guard let handle = tw_dtls_certificate_create(&fingerprint) else { throw Self.unsupported }
        (self.fingerprint, self.handle) = (fingerprint, handle)
    }

    deinit { tw_dtls_certificate_destroy(handle) }

    /// Starts a client's handshake, which only the holder of the certificate with that digest can finish.
    package func connect(to peer: [UInt8]) throws(Failure) -> SecureConnection {
        try start(with: peer, isClient: true)
    }

    /// The same for a server, which is a browser's part.
    package func accept(from peer: [UInt8]) throws(Failure) -> SecureConnection {
        try start(with: peer, isClient: false)
    }

    private func start(with peer: [UInt8], isClient: Bool) throws(Failure) -> SecureConnection {
        precondition(peer.count == fingerprint.count)
        guard let started = tw_dtls_start(handle, peer, isClient) else { throw Self.unsupported }
        return SecureConnection(owning: started)
    }

    private static let unsupported = Failure(
        .failed, "OpenSSL cannot set up DTLS 1.2 with a P-256 certificate. Check that openssl.cnf allows it.")
}
