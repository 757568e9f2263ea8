import Access
import Basics
import Commands
import EventLoop
import Events
import Glibc
import Input
import Posix
import Sessions

/// Types for `input.type`, and tells the sessions where the characters' keys are.
///
/// A call's own worker sets the pace, and hands the loop one whole stroke at a time. So wherever the text is cut
/// short, no key is down.
package final class Typist: @unchecked Sendable {
    /// The kernel keeps only 32 edges for a reader, so at this pace a desktop may stall for 0.12 s and lose none.
    private static let timePerEdge: Seconds = 0.004
    /// A character takes three strokes of three keys at most, and a Backspace one key.
    private static let timeLimit =
        Caller.allowance + KeymapCache.timeLimit + Seconds(TypingRequest.limit * 20) * timePerEdge

    private let keymaps: KeymapCache
    private let input: InputHub
    private let devices: DeviceService
    private let tokens: TokenService
    private let host: HostContext
    private let isTyping = Monitor(false)
    /// The last that the sessions were told of, and the last fault that was logged.
    private let known = Monitor<(keymap: Keymap?, fault: Failure?)>((nil, nil))
    /// These belong to the loop. The sessions are those that had keys by character when it last looked.
    private var servedSessions: Set<Int> = []
    private var isLooking = false

    package init(
        keymaps: KeymapCache, input: InputHub, devices: DeviceService, tokens: TokenService, host: HostContext
    ) {
        (self.keymaps, self.input, self.devices, self.tokens, self.host) = (
            keymaps, input, devices, tokens, host
        )
        host.events.listen { [self] in if case .sessions = $0 { lookUpCharacterKeys() } }
    }

    package static func commands(on typist: @escaping Provider<Typist>) -> [Command] {
        [
            Command(
                "input.type", right: .control,
                summary: "Type text and keys, by the desktop's keyboard layout",
                takes: ["[erase]", "[text]", "[keys]"], effect: .switches, takesSecret: true,
                returnsSecret: true,
                timeLimit: timeLimit
            ) {
                (request: TypingRequest, caller) in try typist().type(request, for: caller)
            }
        ]
    }

    private func type(_ request: TypingRequest, for caller: Caller) throws -> TypingRequest.Reply {
        let chord = try request.checked()
        guard isTyping.wait(until: caller.deadline, { exchange(&$0, with: true) ? nil : true }) != nil else {
            throw Failure(
                .busy, "Another text is still being typed, so this one was not. Try again in a moment.")
        }
        defer { isTyping.update { $0 = false } }

        let plan = try request.plan(chord: chord, keymap: keymap)
        for stroke in plan.strokes {
            try write(for: caller) { $0.type(stroke) }
            rest(Seconds(2 * stroke.count) * Self.timePerEdge)
        }
        guard !plan.chord.isEmpty else { return plan.reply }
        // Unlike text, a key such as Esc may be meant for a game that polls.
        try write(for: caller) { [keys = plan.chord] in $0.holdTyped(keys) }
        rest(Pacer.shortestState)
        try host.loop.call { [input] in input.write { $0.holdTyped([]) } }
        rest(Pacer.shortestState)
        return plan.reply
    }

    private func write(for caller: Caller, _ edit: @escaping @Sendable (inout OutputState) -> Void) throws {
        try host.loop.call { [self] in
            let rights = devices.device(caller.id)?.rights ?? tokens.token(caller.id)?.rights ?? []
            guard caller.id == .owner || rights.allow(.control) else {
                throw Failure(.failed, "The caller lost the control right, so the rest was not typed.")
            }
            input.write(edit)
        }
    }

    private func rest(_ time: Seconds) { usleep(UInt32(time * 1e6)) }

    private func keymap() throws -> Keymap {
        let keymap = try keymaps.current()
        try known.update { known in
            guard known.keymap != keymap else { return }
            try share(CharacterKeys(keymap))
            if known.keymap?.layout != keymap.layout {
                host.log.write("The keyboard layout is \(keymap.layout.quoted), from \(keymap.source).")
            }
            known = (keymap, nil)
        }
        return keymap
    }

    private func share(_ keys: CharacterKeys) throws {
        try host.loop.call { [input] in input.write { $0.characterKeys.adopt(keys) } }
    }

    /// Only once someone plays with a profile that has such keys, so that other hosts never read a layout.
    private func lookUpCharacterKeys() {
        guard !isLooking else { return }
        let wanting = Set(input.table.all.filter(\.layout.hasCharacterKeys).map(\.id))
        guard !wanting.isSubset(of: exchange(&servedSessions, with: wanting)) else { return }
        isLooking = host.workers.submit { [self] in
            do { _ = try keymap() } catch { doWithoutKeymap(Failure(wrapping: error)) }
            host.loop.post { [self] in isLooking = false }
        }
        if !isLooking { servedSessions = [] }
    }

    private func doWithoutKeymap(_ fault: Failure) {
        known.update { known in
            guard known.keymap == nil, exchange(&known.fault, with: fault) != fault else { return }
            try? share(CharacterKeys(nil))
            host.log.warn("\(fault) Until then, keys that are named by a letter have their US places.")
        }
    }
}
