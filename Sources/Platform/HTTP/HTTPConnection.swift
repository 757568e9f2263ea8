import Basics
import CWebServer

/// Header lines. Their values are the host's own words, or were checked to hold no line break.
package struct Headers: ExpressibleByDictionaryLiteral, Sendable {
    private(set) var text = ""

    package init(dictionaryLiteral lines: (String, String?)...) {
        for case (let name, let value?) in lines { text += "\(name): \(value)\r\n" }
    }
}

/// One client's connection. Use it only on the loop that was greeted with it. Once it has closed or left that
/// loop, everything here does nothing.
package final class HTTPConnection {
    // One thread uses these, so the run-time checks are only cost.
    @exclusivity(unchecked) private var raw: OpaquePointer?
    @exclusivity(unchecked) var delegate: (any ConnectionDelegate)?

    init(_ raw: OpaquePointer) { self.raw = raw }

    static func behind(_ context: UnsafeMutableRawPointer?) -> HTTPConnection {
        Unmanaged.fromOpaque(context!).takeUnretainedValue()
    }

    package func respond(_ status: Int, _ headers: Headers, body: UnsafeRawBufferPointer) {
        guard let raw else { return }
        headers.text.withCString {
            tw_web_respond(
                raw, Int32(status), $0, body.baseAddress?.assumingMemoryBound(to: UInt8.self), body.count)
        }
    }

    package func respond(_ status: Int, _ headers: Headers, body: [UInt8] = []) {
        body.withUnsafeBytes { respond(status, headers, body: $0) }
    }

    /// Has the request being delivered go to the server's other loop instead.
    package func pass() {
        if let raw { tw_web_pass(raw) }
    }

    /// Keeps the connection at the back after its answers, until a request is passed.
    package func stay() {
        if let raw { tw_web_stay(raw) }
    }

    package func startEventStream(_ headers: Headers) {
        if let raw { tw_web_start_stream(raw, headers.text) }
    }

    /// False if the request being delivered is no WebSocket handshake.
    package func startWebSocket(_ headers: Headers) -> Bool {
        raw.map { tw_web_start_socket($0, headers.text) } ?? false
    }

    /// `event` is one line of text.
    package func send(event: [UInt8]) {
        if let raw { tw_web_send_event(raw, event, event.count) }
    }

    /// Answers the WebSocket message being delivered.
    package func reply(_ message: UnsafeRawBufferPointer) {
        if let raw {
            tw_web_reply(raw, message.baseAddress?.assumingMemoryBound(to: UInt8.self), message.count)
        }
    }

    package func close() {
        if let raw { tw_web_close(raw) }
    }

    func deliver(_ request: UnsafePointer<tw_web_request>) {
        guard let raw else { return }
        let status = Int(request.pointee.refusal)
        guard status != 0 else {
            delegate?.received(HTTPRequest(raw: request.pointee, connection: raw))
            return
        }
        let problem =
            switch status {
            case 413: "The request's body is larger than \(TW_WEB_BODY_LIMIT) bytes."
            case 431: "The request's headers are larger than \(TW_WEB_HEAD_LIMIT) bytes."
            default: "The request is not well-formed HTTP/1.1."
            }
        delegate?.receivedUnreadableRequest(status: status, Failure(.badArguments, problem))
    }

    func end() {
        raw = nil
        delegate?.closed()
        delegate = nil
    }
}
