#include "tw_device.h"

#include <errno.h>
#include <libevdev/libevdev-uinput.h>
#include <libevdev/libevdev.h>
#include <stddef.h>

enum { POINTER_MAXIMUM = 65535 };

static int enable_range(struct libevdev *shape, unsigned type, unsigned first, unsigned last, const void *data) {
    for (unsigned code = first; code <= last; code++) {
        if (libevdev_enable_event_code(shape, type, code, data) < 0) return -EINVAL;
    }
    return 0;
}

static int describe(struct libevdev *shape, tw_device_kind kind) {
    libevdev_set_id_bustype(shape, BUS_VIRTUAL);
    switch (kind) {
    case tw_mouse:
        libevdev_set_name(shape, "Tiltwire Mouse");
        return enable_range(shape, EV_KEY, BTN_LEFT, BTN_MIDDLE, NULL) |
               enable_range(shape, EV_REL, REL_X, REL_Y, NULL) |
               enable_range(shape, EV_REL, REL_HWHEEL, REL_HWHEEL, NULL) |
               enable_range(shape, EV_REL, REL_WHEEL, REL_WHEEL, NULL) |
               enable_range(shape, EV_REL, REL_WHEEL_HI_RES, REL_HWHEEL_HI_RES, NULL);
    case tw_pointer:
        // libinput ignores an absolute device that has no mouse buttons.
        libevdev_set_name(shape, "Tiltwire Pointer");
        return enable_range(shape, EV_KEY, BTN_LEFT, BTN_MIDDLE, NULL) |
               enable_range(shape, EV_ABS, ABS_X, ABS_Y, &(struct input_absinfo){.maximum = POINTER_MAXIMUM});
    case tw_keyboard:
        // udev calls a device a keyboard only if it has all of the first 31 keys.
        libevdev_set_name(shape, "Tiltwire Keyboard");
        return enable_range(shape, EV_KEY, KEY_ESC, KEY_MICMUTE, NULL);
    }
    return -EINVAL;
}

int tw_device_create(tw_device_kind kind, tw_device **result) {
    struct libevdev *shape = libevdev_new();
    if (shape == NULL) return -ENOMEM;
    struct libevdev_uinput *device = NULL;
    int status = describe(shape, kind);
    if (status == 0) status = libevdev_uinput_create_from_device(shape, LIBEVDEV_UINPUT_OPEN_MANAGED, &device);
    libevdev_free(shape);
    *result = (tw_device *)device;
    return status;
}

int tw_device_descriptor(const tw_device *device) {
    return libevdev_uinput_get_fd((const struct libevdev_uinput *)device);
}

void tw_device_destroy(tw_device *device) { libevdev_uinput_destroy((struct libevdev_uinput *)device); }
