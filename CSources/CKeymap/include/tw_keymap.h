// libxkbcommon, loaded on first use, so that a machine which never types need not have it.
#pragma once

#include <xkbcommon/xkbcommon-compose.h>
#include <xkbcommon/xkbcommon.h>

#define TW_XKB_FUNCTIONS(each)                \
    each(compose_state_feed)                  \
    each(compose_state_get_status)            \
    each(compose_state_get_utf8)              \
    each(compose_state_new)                   \
    each(compose_state_reset)                 \
    each(compose_table_new_from_locale)       \
    each(context_include_path_append_default) \
    each(context_new)                         \
    each(context_set_log_level)               \
    each(keymap_layout_get_name)              \
    each(keymap_new_from_names)               \
    each(keysym_to_utf32)                     \
    each(state_key_get_one_sym)               \
    each(state_new)                           \
    each(state_serialize_layout)              \
    each(state_serialize_mods)                \
    each(state_update_key)                    \
    each(state_update_mask)

// Each member is the function of that name with the prefix xkb_.
typedef struct {
#define TW_XKB_MEMBER(name) typeof(xkb_##name) *(name);
    TW_XKB_FUNCTIONS(TW_XKB_MEMBER)
#undef TW_XKB_MEMBER
} tw_xkb;

// False if the library is not installed. It stays loaded for good.
_Bool tw_xkb_load(tw_xkb *functions);

// The keymap that the X server at DISPLAY gives the keyboard called `name`, or else its core keyboard. `locks` gets
// the core keyboard's state. NULL if there is no server, or libxkbcommon-x11 is not installed.
struct xkb_keymap *tw_xkb_ask_server(struct xkb_context *context, const char *name, struct xkb_state **locks);
