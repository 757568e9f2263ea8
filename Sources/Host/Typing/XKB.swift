import Basics
import CEvdev
import CKeymap
import Glibc
import Posix
import Sessions

/// Reads layouts with libxkbcommon. It frees nothing, since only a short-lived process uses it.
struct XKB {
    /// As `setxkbmap` takes them.
    struct Names {
        var layout: String
        var variant = ""
        var model = ""
        var options = ""
    }

    /// A compiled keymap, and what is locked on it.
    struct Keyboard {
        let keymap: OpaquePointer
        var modifiers: xkb_mod_mask_t = 0
        var group: xkb_layout_index_t = 0
    }

    private typealias Press = (symbol: xkb_keysym_t, stroke: Keymap.Stroke)

    private static let deadKeys =
        xkb_keysym_t(XKB_KEY_dead_grave)...xkb_keysym_t(XKB_KEY_dead_longsolidusoverlay)
    /// The space is first, as the usual way to end a dead key. The keypad would depend on Num Lock.
    private static let mainKeys = [KEY_SPACE] + Array(KEY_1...KEY_SLASH)
    /// Keys that only some keyboards have, and that some programs do not know.
    private static let extraKeys = [KEY_102ND, KEY_RO, KEY_YEN]

    private var xkb = tw_xkb()
    private let context: OpaquePointer

    init() throws(Failure) {
        let flags = XKB_CONTEXT_NO_DEFAULT_INCLUDES.rawValue | XKB_CONTEXT_NO_ENVIRONMENT_NAMES.rawValue
        guard tw_xkb_load(&xkb), let context = xkb.context_new(xkb_context_flags(flags)) else {
            throw Failure(
                .unsupported, "Typing needs libxkbcommon, which the host's machine lacks.",
                cure: "Install it there: on Debian and Ubuntu, the package is libxkbcommon-x11-0.")
        }
        self.context = context
        xkb.context_set_log_level(context, XKB_LOG_LEVEL_CRITICAL)
        _ = xkb.context_include_path_append_default(context)
    }

    func keyboard(named names: Names) throws(Failure) -> Keyboard {
        if let keymap = compile(names) { return Keyboard(keymap: keymap) }
        guard compile(Names(layout: "us")) != nil else {
            throw Failure(
                .unsupported, "Typing needs the keyboard layouts of XKB, which the host's machine lacks.",
                cure: "Install them there: the package is xkb-data, or xkeyboard-config.")
        }
        let name = names.layout + (names.variant.isEmpty ? "" : "(\(names.variant))")
        throw Failure(
            .badArguments, "There is no keyboard layout \(name.quoted).",
            cure: "Give --keymap one such as us, de or 'de(nodeadkeys)'; 'man xkeyboard-config' lists them.")
    }

    func keyboardOfXServer() -> Keyboard? {
        var locks: OpaquePointer?
        guard let keymap = tw_xkb_ask_server(context, "Tiltwire Keyboard", &locks), let locks else {
            return nil
        }
        return Keyboard(
            keymap: keymap, modifiers: xkb.state_serialize_mods(locks, XKB_STATE_MODS_LOCKED),
            group: xkb.state_serialize_layout(locks, XKB_STATE_LAYOUT_LOCKED))
    }

    /// Tries every key at every level, and every pair and triple that begins with a dead key.
    func keymap(of keyboard: Keyboard, source: String) -> Keymap {
        let locked = presses(on: keyboard)
        var text = characters(of: locked).mapValues { [$0] }
        addDeadKeys(among: locked, to: &text)
        let keys = characters(of: presses(on: Keyboard(keymap: keyboard.keymap, group: keyboard.group)))
        let group = xkb.state_serialize_layout(state(of: keyboard), XKB_STATE_LAYOUT_EFFECTIVE)
        let name = xkb.keymap_layout_get_name(keyboard.keymap, group).map { String(cString: $0) }
        return Keymap(layout: name ?? "Unnamed", source: source, text: text, keys: keys)
    }

    private func compile(_ names: Names) -> OpaquePointer? {
        let texts = [names.model, names.layout, names.variant, names.options].map { (text: String) in
            UnsafePointer<CChar>(strdup(text))
        }
        var rules = xkb_rule_names(
            rules: nil, model: texts[0], layout: texts[1], variant: texts[2], options: texts[3])
        return xkb.keymap_new_from_names(context, &rules, XKB_KEYMAP_COMPILE_NO_FLAGS)
    }

    private func state(of keyboard: Keyboard, holding keys: [Int32] = []) -> OpaquePointer? {
        let state = xkb.state_new(keyboard.keymap)
        _ = xkb.state_update_mask(state, 0, 0, keyboard.modifiers, 0, 0, keyboard.group)
        for key in keys { _ = xkb.state_update_key(state, Self.code(of: key), XKB_KEY_DOWN) }
        return state
    }

    /// The simplest way to each symbol, the simplest first.
    private func presses(on keyboard: Keyboard) -> [Press] {
        let plain = state(of: keyboard)
        func modifier(_ symbol: Int32) -> Int32? {
            ([KEY_RIGHTALT] + Array(KEY_ESC...KEY_MICMUTE)).first {
                xkb.state_key_get_one_sym(plain, Self.code(of: $0)) == symbol
            }
        }
        let shift = modifier(XKB_KEY_Shift_L)
        let (third, fifth) = (modifier(XKB_KEY_ISO_Level3_Shift), modifier(XKB_KEY_ISO_Level5_Shift))
        let shifted: [[Int32?]] = [[], [shift]]
        let higher: [[Int32?]] = [[third], [third, shift], [fifth], [fifth, shift]]

        var (found, seen) = ([Press](), Set<xkb_keysym_t>())
        let all = Self.mainKeys + Self.extraKeys
        for (levels, keys) in [(shifted, Self.mainKeys), (shifted, Self.extraKeys), (higher, all)] {
            for level in levels where !level.contains(nil) {
                let held = level.compactMap { $0 }
                let state = state(of: keyboard, holding: held)
                for key in keys {
                    let symbol = xkb.state_key_get_one_sym(state, Self.code(of: key))
                    if seen.insert(symbol).inserted {
                        found.append((symbol, (held + [key]).map { KeyCode($0) }))
                    }
                }
            }
        }
        return found
    }

    private func characters(of presses: [Press]) -> [String: Keymap.Stroke] {
        let pairs = presses.compactMap { press -> (String, Keymap.Stroke)? in
            guard let scalar = Unicode.Scalar(xkb.keysym_to_utf32(press.symbol)),
                scalar.properties.generalCategory != .control
            else { return nil }
            return (String(scalar), press.stroke)
        }
        return Dictionary(pairs) { simpler, _ in simpler }
    }

    /// Adds nothing on a machine without the Compose files, whose programs cannot combine keys either.
    private func addDeadKeys(among presses: [Press], to text: inout [String: [Keymap.Stroke]]) {
        let dead = presses.filter { Self.deadKeys.contains($0.symbol) }
        let locales = ["LC_ALL", "LC_CTYPE", "LANG"].compactMap(environment).prefix(1) + ["en_US.UTF-8"]
        let tables = locales.lazy.map {
            xkb.compose_table_new_from_locale(context, $0, XKB_COMPOSE_COMPILE_NO_FLAGS)
        }
        guard !dead.isEmpty, case let table?? = tables.first(where: { $0 != nil }),
            let composer = xkb.compose_state_new(table, XKB_COMPOSE_STATE_NO_FLAGS)
        else { return }
        func status(after sequence: [Press]) -> xkb_compose_status {
            xkb.compose_state_reset(composer)
            for press in sequence { _ = xkb.compose_state_feed(composer, press.symbol) }
            return xkb.compose_state_get_status(composer)
        }
        let starts = dead.map { [$0] } + dead.flatMap { first in dead.map { [first, $0] } }
        var buffer = [CChar](repeating: 0, count: 64)
        for start in starts where status(after: start) == XKB_COMPOSE_COMPOSING {
            for last in presses where status(after: start + [last]) == XKB_COMPOSE_COMPOSED {
                _ = xkb.compose_state_get_utf8(composer, &buffer, buffer.count)
                let made = buffer.withUnsafeBufferPointer { String(cString: $0.baseAddress!) }
                // One Backspace must take one character back.
                guard made.unicodeScalars.count == 1, text[made] == nil else { continue }
                text[made] = (start + [last]).map(\.stroke)
            }
        }
    }

    /// XKB numbers the keys from 8.
    private static func code(of key: Int32) -> xkb_keycode_t { xkb_keycode_t(key + 8) }
}
