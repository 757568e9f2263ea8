#include "tw_keymap.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xkb.h>
#include <xkbcommon/xkbcommon-x11.h>

// X numbers its devices in one byte, after the two core ones.
enum { FIRST_DEVICE = 4, LAST_DEVICE = 255 };

#define X11_FUNCTIONS(each)                   \
    each(xcb_connect)                         \
    each(xcb_connection_has_error)            \
    each(xcb_disconnect)                      \
    each(xcb_xkb_get_device_info)             \
    each(xcb_xkb_get_device_info_reply)       \
    each(xkb_x11_get_core_keyboard_device_id) \
    each(xkb_x11_keymap_new_from_device)      \
    each(xkb_x11_setup_xkb_extension)         \
    each(xkb_x11_state_new_from_device)

typedef struct {
#define MEMBER(name) typeof(name) *(name);
    X11_FUNCTIONS(MEMBER)
} x11_functions;

bool tw_xkb_load(tw_xkb *functions) {
    void *library = dlopen("libxkbcommon.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;

    bool is_complete = true;
#define FIND_XKB(name)                              \
    functions->name = dlsym(library, "xkb_" #name); \
    is_complete = is_complete && functions->name;
    TW_XKB_FUNCTIONS(FIND_XKB)
    return is_complete;
}

static bool load_x11(x11_functions *x11) {
    // dlsym also searches what this library depends on, which is where libxcb's functions are.
    void *library = dlopen("libxkbcommon-x11.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;

    bool is_complete = true;
#define FIND_X11(name)                 \
    x11->name = dlsym(library, #name); \
    is_complete = is_complete && x11->name;
    X11_FUNCTIONS(FIND_X11)
    return is_complete;
}

// Xorg keeps a keymap for each keyboard, and one that is plugged in after setxkbmap does not get that one's.
static int find_device(const x11_functions *x11, xcb_connection_t *server, const char *name, int otherwise) {
    xcb_xkb_get_device_info_cookie_t questions[LAST_DEVICE + 1];
    for (int device = FIRST_DEVICE; device <= LAST_DEVICE; device++) {
        questions[device] = x11->xcb_xkb_get_device_info(server, device, 0, 0, 0, 0, XCB_XKB_LED_CLASS_DFLT_XI_CLASS,
                                                         XCB_XKB_ID_DFLT_XI_ID);
    }
    int found = otherwise;
    for (int device = FIRST_DEVICE; device <= LAST_DEVICE; device++) {
        xcb_xkb_get_device_info_reply_t *info = x11->xcb_xkb_get_device_info_reply(server, questions[device], NULL);
        // The name follows its length. libxcb's own accessor counts the structure's padding, and is two bytes off.
        if (info && info->nameLen == strlen(name) && memcmp(&info->nameLen + 1, name, info->nameLen) == 0) {
            found = device;
        }
        free(info);
    }
    return found;
}

struct xkb_keymap *tw_xkb_ask_server(struct xkb_context *context, const char *name, struct xkb_state **locks) {
    x11_functions x11;
    if (!load_x11(&x11)) return NULL;
    xcb_connection_t *server = x11.xcb_connect(NULL, NULL);
    struct xkb_keymap *keymap = NULL;
    if (!x11.xcb_connection_has_error(server) &&
        x11.xkb_x11_setup_xkb_extension(server, XKB_X11_MIN_MAJOR_XKB_VERSION, XKB_X11_MIN_MINOR_XKB_VERSION,
                                        XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, NULL, NULL, NULL, NULL)) {
        int core = x11.xkb_x11_get_core_keyboard_device_id(server);
        int device = find_device(&x11, server, name, core);
        keymap = x11.xkb_x11_keymap_new_from_device(context, server, device, XKB_KEYMAP_COMPILE_NO_FLAGS);
        if (keymap) *locks = x11.xkb_x11_state_new_from_device(keymap, server, core);
    }
    x11.xcb_disconnect(server);
    return keymap;
}
