#include "tw_device.h"

#include <errno.h>
#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <libevdev/libevdev.h>
#include <stdio.h>

enum { POINTER_MAXIMUM = 65535 };

static int enable_range(struct libevdev *shape, unsigned type, unsigned first, unsigned last, const void *data) {
    for (unsigned code = first; code <= last; code++) {
        if (libevdev_enable_event_code(shape, type, code, data) < 0) return -EINVAL;
    }
    return 0;
}

// SDL knows the wired Xbox 360 pad by its ids and maps it by the position of each button and axis, so there
// must be exactly these.
static int describe_gamepad(struct libevdev *shape, int number) {
    char name[32];
    (void)snprintf(name, sizeof name, "Tiltwire Gamepad %d", number);
    libevdev_set_name(shape, name);
    libevdev_set_id_bustype(shape, BUS_USB);
    libevdev_set_id_vendor(shape, 0x045e);
    libevdev_set_id_product(shape, 0x028e);
    libevdev_set_id_version(shape, 0x110);
    const struct input_absinfo stick = {.minimum = INT16_MIN, .maximum = INT16_MAX};
    const struct input_absinfo trigger = {.maximum = UINT8_MAX};
    const struct input_absinfo hat = {.minimum = -1, .maximum = 1};
    return enable_range(shape, EV_KEY, BTN_A, BTN_B, NULL) | enable_range(shape, EV_KEY, BTN_X, BTN_Y, NULL) |
           enable_range(shape, EV_KEY, BTN_TL, BTN_TR, NULL) |
           enable_range(shape, EV_KEY, BTN_SELECT, BTN_THUMBR, NULL) |
           enable_range(shape, EV_ABS, ABS_X, ABS_Y, &stick) | enable_range(shape, EV_ABS, ABS_RX, ABS_RY, &stick) |
           enable_range(shape, EV_ABS, ABS_Z, ABS_Z, &trigger) |
           enable_range(shape, EV_ABS, ABS_RZ, ABS_RZ, &trigger) |
           enable_range(shape, EV_ABS, ABS_HAT0X, ABS_HAT0Y, &hat) |
           enable_range(shape, EV_FF, FF_RUMBLE, FF_PERIODIC, NULL) |
           enable_range(shape, EV_FF, FF_SQUARE, FF_SINE, NULL) | enable_range(shape, EV_FF, FF_GAIN, FF_GAIN, NULL);
}

static int describe(struct libevdev *shape, int slot) {
    libevdev_set_id_bustype(shape, BUS_VIRTUAL);
    switch (slot) {
    case TW_MOUSE:
        libevdev_set_name(shape, "Tiltwire Mouse");
        return enable_range(shape, EV_KEY, BTN_LEFT, BTN_EXTRA, NULL) |
               enable_range(shape, EV_REL, REL_X, REL_Y, NULL) |
               enable_range(shape, EV_REL, REL_HWHEEL, REL_HWHEEL, NULL) |
               enable_range(shape, EV_REL, REL_WHEEL, REL_WHEEL, NULL) |
               enable_range(shape, EV_REL, REL_WHEEL_HI_RES, REL_HWHEEL_HI_RES, NULL);
    case TW_POINTER:
        // libinput ignores an absolute device that has no mouse buttons.
        libevdev_set_name(shape, "Tiltwire Pointer");
        return enable_range(shape, EV_KEY, BTN_LEFT, BTN_EXTRA, NULL) |
               enable_range(shape, EV_ABS, ABS_X, ABS_Y, &(struct input_absinfo){.maximum = POINTER_MAXIMUM});
    case TW_KEYBOARD:
        // udev calls a device a keyboard only if it has all of the first 31 keys.
        libevdev_set_name(shape, "Tiltwire Keyboard");
        return enable_range(shape, EV_KEY, KEY_ESC, KEY_MICMUTE, NULL);
    default:
        return describe_gamepad(shape, slot - TW_FIRST_GAMEPAD + 1);
    }
}

int tw_device_create(int slot, tw_device **result) {
    struct libevdev *shape = libevdev_new();
    if (shape == NULL) return -ENOMEM;
    struct libevdev_uinput *device = NULL;
    int status = describe(shape, slot);
    if (status == 0) status = libevdev_uinput_create_from_device(shape, LIBEVDEV_UINPUT_OPEN_MANAGED, &device);
    if (status == 0) (void)fcntl(libevdev_uinput_get_fd(device), F_SETFL, O_NONBLOCK);
    libevdev_free(shape);
    *result = (tw_device *)device;
    return status;
}

int tw_device_descriptor(const tw_device *device) {
    return libevdev_uinput_get_fd((const struct libevdev_uinput *)device);
}

void tw_device_destroy(tw_device *device) { libevdev_uinput_destroy((struct libevdev_uinput *)device); }
