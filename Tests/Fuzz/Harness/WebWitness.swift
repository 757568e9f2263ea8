import Basics
import CWebServer
import HTTP

/// Reads all that a route could of each request, and answers in each way that a route can.
final class WebWitness: ConnectionDelegate {
    private(set) var testimony = Result<[String], any Error>.success([])
    private(set) var hasClosed = false
    private var connection: HTTPConnection?
    private var owesAnswer = false

    var isAttending: Bool { connection != nil }

    func attending(_ connection: HTTPConnection) -> WebWitness {
        self.connection = connection
        return self
    }

    func received(_ request: HTTPRequest) {
        note {
            let headers = ["Host", "Origin", "Cookie", "Authorization"].map(request.header)
            let texts = [request.method, request.target, request.cookie("key")] + headers
            try check(request.body.count <= TW_WEB_BODY_LIMIT, "A body is within its limit")
            try check(request.has(request.identity), "A request has its own identity")
            try check(!texts.contains { $0?.utf8.contains(where: "\r\n".utf8.contains) ?? false }, "One line")
            let query = request.queryItems.map { "\($0)=\($1)" }.sorted()
            return (texts.map { $0 ?? "-" } + query + [Array(request.body).hexadecimal]).joined(
                separator: "|")
        }
        switch request.path {
        case "/socket" where connection?.startWebSocket([:]) == true:
            connection?.send(event: Array("hello".utf8))
        case "/events":
            connection?.startEventStream([:])
            connection?.send(event: Array("hello".utf8))
        case "/later":
            owesAnswer = true
        default:
            connection?.respond(200, [:], body: request.body)
        }
    }

    func answerLateRequest() {
        if exchange(&owesAnswer, with: false) { connection?.respond(200, [:]) }
    }

    /// The status is not noted: of two faults in one request, either may be met first.
    func receivedUnreadableRequest(status: Int, _ failure: Failure) {
        note { "refused" }
        connection?.respond(status, [:])
    }

    func received(message: UnsafeRawBufferPointer) {
        note {
            try check(message.count <= TW_WEB_MESSAGE_LIMIT, "A message is within its limit")
            return Array(message).hexadecimal
        }
        connection?.reply(message)
    }

    func closed() { hasClosed = true }

    private func note(_ observe: () throws -> String) {
        testimony = Result {
            try check(!hasClosed, "Nothing arrives on a closed connection")
            return try testimony.get() + [observe()]
        }
    }
}
