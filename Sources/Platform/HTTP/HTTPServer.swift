import Basics
import CWebServer
import EventLoop
import Glibc
import Posix

/// Hears what arrives on one connection.
package protocol ConnectionDelegate: AnyObject {
    func received(_ request: HTTPRequest)
    /// The connection closes after the answer.
    func receivedUnreadableRequest(status: Int, _ failure: Failure)
    func received(message: UnsafeRawBufferPointer)
    func closed()
}

/// Accepts HTTPS connections for as long as the process lives. Use it on the loop only.
package final class HTTPServer {
    /// Returns nil to refuse the connection.
    package typealias Greeter = (HTTPConnection, _ peer: Endpoint, _ local: IPAddress) -> (
        any ConnectionDelegate
    )?

    private let listener: Listener
    private let greet: Greeter
    private var raw: OpaquePointer?

    /// Give the server a certificate before the loop runs.
    package init(
        loop: Loop, listener: Listener, commonHeaders: Headers, greet: @escaping Greeter
    ) throws(Failure) {
        self.listener = listener
        self.greet = greet
        let callbacks = tw_web_callbacks(
            opened: { context, raw, peer, local in
                Unmanaged<HTTPServer>.fromOpaque(context!).takeUnretainedValue().open(raw!, peer!, local!)
            },
            request: { context, request in HTTPConnection.behind(context).deliver(request!) },
            message: { context, bytes, length in
                HTTPConnection.behind(context).delegate?
                    .received(message: UnsafeRawBufferPointer(start: bytes, count: length))
            },
            closed: { context in Unmanaged<HTTPConnection>.fromOpaque(context!).takeRetainedValue().end() })
        raw = tw_web_server_start(
            loop.raw, listener.socket.raw, commonHeaders.text, callbacks,
            Unmanaged.passRetained(self).toOpaque())
        guard raw != nil else { throw Failure(.failed, "There is no memory left for the web server.") }
    }

    /// Why `use` would fail: half a sentence, for the caller to say which files it means.
    package static func objection(toChain chain: String, key: String) -> String? {
        tw_web_server_check_certificate(chain, key).map { String(cString: $0) }
    }

    /// Takes PEM text.
    package func use(chain: String, key: String) throws(Failure) {
        if let problem = tw_web_server_use_certificate(raw, chain, key) {
            throw Failure(.badArguments, String(cString: problem))
        }
    }

    package func isCertified(for name: String) -> Bool { tw_web_server_certifies(raw, name) }

    private func open(
        _ raw: OpaquePointer, _ peer: UnsafePointer<sockaddr>, _ local: UnsafePointer<sockaddr>
    ) -> UnsafeMutableRawPointer? {
        let connection = HTTPConnection(raw)
        guard let peer = Endpoint(peer), let local = Endpoint(local) else { return nil }
        connection.delegate = greet(connection, peer, local.address)
        return connection.delegate == nil ? nil : Unmanaged.passRetained(connection).toOpaque()
    }
}
