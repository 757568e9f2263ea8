import Access
import Basics
import Commands
import Events
import Posix

/// Carries tasks to the phones' pages, and their replies back to the workers that wait for them.
package final class PhoneTasks: Sendable {
    /// Each holds a worker, and the replies and revocations need workers too.
    static let waitingLimit = 6

    /// One connection of the phone page.
    package struct Page: Equatable, Sendable {
        package let number: Int
        package let device: CallerID

        package init(number: Int, device: CallerID) {
            self.number = number
            self.device = device
        }
    }

    private struct Pending {
        let page: Page
        var outcome: Result<JSONValue, Failure>?
    }

    private struct State {
        /// The oldest first.
        var pages: [Page] = []
        var pending: [String: Pending] = [:]
    }

    let host: HostContext
    private let devices: DeviceService
    private let tokens: TokenService
    private let state = Monitor(State())

    package init(devices: DeviceService, tokens: TokenService, host: HostContext) {
        (self.devices, self.tokens, self.host) = (devices, tokens, host)
    }

    /// Call it when a page comes or goes, and when anyone's rights change. Each task then looks again.
    package func note(pages: [Page]) { state.update { $0.pages = pages } }

    /// Waits for the reply, so it belongs on a worker.
    func ask(
        _ device: String?, for service: String, _ arguments: JSONValue, within time: Seconds,
        by caller: Caller
    ) throws -> JSONValue {
        let id = Secret.hexadecimal(bytes: 16)
        let page = try state.update { state in
            let page = try choose(device, among: state.pages, for: caller)
            guard state.pending.count < Self.waitingLimit else {
                throw Failure(
                    .busy,
                    "\(Self.waitingLimit) commands are waiting for phones. Try again when one has ended.")
            }
            state.pending[id] = Pending(page: page)
            return page
        }
        send(
            page, "request",
            try JSON.bytes(["id": .text(id), "service": .text(service), "arguments": arguments]))
        let outcome = state.wait(until: uptime() + time) { state -> Result<JSONValue, Failure>? in
            if !isAdmin(caller.id) { return .failure(Self.distrusted) }
            return state.pending[id]?.outcome ?? (state.pages.contains(page) ? nil : .failure(Self.left))
        }
        if state.update({ $0.pending.removeValue(forKey: id) })?.outcome == nil {
            send(page, "withdrawn", try JSON.bytes(["id": id]))
        }
        guard let outcome else {
            throw Failure(
                .timedOut, "The phone did not answer within \(time.fixed(0)) s. Give a longer 'timeout'.")
        }
        return try outcome.get()
    }

    func reply(to id: String, with outcome: Result<JSONValue, Failure>, from caller: Caller) throws {
        try state.update { state in
            guard let task = state.pending[id], task.page.device == caller.id,
                task.outcome == nil
            else { throw Failure(.notFound, "No request with that id is waiting for this device.") }
            state.pending[id]?.outcome = outcome
        }
    }

    /// A device's newest page is asked, since an older one may be what it left behind on another network.
    private func choose(_ device: String?, among pages: [Page], for caller: Caller) throws -> Page {
        let named = try device.map(devices.device(spelt:))
        if let page = pages.last(where: { $0.device == named?.id ?? caller.id }) { return page }
        if let known = named {
            throw Failure(
                .phoneLeft,
                "\(known.name.quoted) does not have the page in view. Open it there, and try again.")
        }
        guard let page = pages.last else {
            throw Failure(.phoneLeft, "No phone has the page in view. Open it on one, and try again.")
        }
        guard pages.allSatisfy({ $0.device == page.device }) else {
            let choices = devices.all.filter { device in pages.contains { $0.device == device.id } }
                .map { "\"\($0.idText)\" (\($0.name.quoted))" }.joined(separator: ", ")
            throw Failure(.badArguments, "Several phones are connected. Give 'device' one of: \(choices).")
        }
        return page
    }

    private func isAdmin(_ id: CallerID) -> Bool {
        id == .owner || (devices.device(id)?.rights ?? tokens.token(id)?.rights ?? []).allow(.admin)
    }

    private func send(_ page: Page, _ event: String, _ json: [UInt8]) {
        host.events.post(.pageEvent(event, json: json, device: page.device, page: page.number))
    }

    private static let left = Failure(
        .phoneLeft, "The phone left before it answered. Keep its page in view, and try again.")
    private static let distrusted = Failure(.forbidden, "The caller lost the admin right while it waited.")
}
