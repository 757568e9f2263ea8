// Virtual input devices, made through /dev/uinput.
#pragma once

typedef enum __attribute__((enum_extensibility(closed))) tw_device_kind {
    tw_mouse,
    tw_pointer,
    tw_keyboard,
} tw_device_kind;

enum { TW_DEVICE_KINDS = tw_keyboard + 1 };

typedef struct tw_device tw_device;

// Takes milliseconds, so keep it off a running loop. Returns 0 or a negative errno.
int tw_device_create(tw_device_kind kind, tw_device **result);
// Takes `struct input_event` records. The device keeps the descriptor.
int tw_device_descriptor(const tw_device *device);
void tw_device_destroy(tw_device *device);
