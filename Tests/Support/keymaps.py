"""Reads key events as a desktop does, with libxkbcommon. It shares no code with the host."""

import ctypes
import functools
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p

xkb = ctypes.CDLL("libxkbcommon.so.0")
for name, result, *arguments in [
    ("context_new", c_void_p, c_int),
    ("keymap_new_from_names", c_void_p, c_void_p, c_void_p, c_int),
    ("state_new", c_void_p, c_void_p),
    ("state_update_key", c_int, c_void_p, c_uint32, c_int),
    ("state_key_get_one_sym", c_uint32, c_void_p, c_uint32),
    ("state_mod_name_is_active", c_int, c_void_p, c_char_p, c_int),
    ("keysym_to_utf32", c_uint32, c_uint32),
    ("keysym_get_name", c_int, c_uint32, c_char_p, c_size_t),
    ("compose_table_new_from_locale", c_void_p, c_void_p, c_char_p, c_int),
    ("compose_state_new", c_void_p, c_void_p, c_int),
    ("compose_state_feed", c_int, c_void_p, c_uint32),
    ("compose_state_get_status", c_int, c_void_p),
    ("compose_state_get_utf8", c_int, c_void_p, c_char_p, c_size_t),
]:
    function = getattr(xkb, "xkb_" + name)
    function.restype, function.argtypes = result, arguments

NO_ENVIRONMENT_NAMES, EFFECTIVE = 2, 8
IGNORED, NOTHING, COMPOSED = 0, 0, 2
CONTEXT = xkb.xkb_context_new(NO_ENVIRONMENT_NAMES)
MODIFIERS = {"Ctrl": b"Control", "Alt": b"Mod1", "Super": b"Mod4"}


@functools.cache
def compiled(layout, variant):
    names = (c_char_p * 5)(None, None, layout.encode(), variant.encode(), b"")
    table = xkb.xkb_compose_table_new_from_locale(CONTEXT, b"en_US.UTF-8", 0)
    return xkb.xkb_keymap_new_from_names(CONTEXT, names, 0), table


def typed(edges, layout="us", variant=""):
    """What a text field holds after the edges. Other keys and shortcuts appear as in <Left> and <Ctrl+z>."""
    keymap, table = compiled(layout, variant)
    state, composer = xkb.xkb_state_new(keymap), xkb.xkb_compose_state_new(table, 0)
    buffer, text = ctypes.create_string_buffer(64), []
    for code, down in edges:
        symbol = xkb.xkb_state_key_get_one_sym(state, code + 8)
        xkb.xkb_state_update_key(state, code + 8, down)
        # Mouse buttons have no symbol, and the composer ignores modifiers.
        if not down or not symbol or xkb.xkb_compose_state_feed(composer, symbol) == IGNORED:
            continue
        if (status := xkb.xkb_compose_state_get_status(composer)) != NOTHING:
            if status == COMPOSED:
                xkb.xkb_compose_state_get_utf8(composer, buffer, len(buffer))
                text.append(buffer.value.decode())
            continue
        held = [
            name
            for name, real in MODIFIERS.items()
            if xkb.xkb_state_mod_name_is_active(state, real, EFFECTIVE)
        ]
        character = chr(xkb.xkb_keysym_to_utf32(symbol)).replace("\r", "\n")
        if held or character in "\0\x1b\x7f":
            xkb.xkb_keysym_get_name(symbol, buffer, len(buffer))
            text.append(f"<{'+'.join([*held, buffer.value.decode()])}>")
        elif character == "\b" and text and len(text[-1]) == 1:
            text.pop()
        else:
            text.append(character.replace("\b", "<BackSpace>"))
    return "".join(text)
