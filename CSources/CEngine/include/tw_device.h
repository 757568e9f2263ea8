// Virtual input devices, made through /dev/uinput.
#pragma once

#include "../../System/CEvdev/players.h"
#include <stdint.h>

// Each device that a host can have has a slot. Gamepad N has the slot TW_FIRST_GAMEPAD + N - 1.
enum { TW_MOUSE, TW_POINTER, TW_KEYBOARD, TW_FIRST_GAMEPAD };
enum { TW_SLOTS = TW_FIRST_GAMEPAD + TW_PLAYERS };

typedef struct tw_device tw_device;

// Takes milliseconds, so keep it off a running loop. Returns 0 or a negative errno.
int tw_device_create(int slot, tw_device **result);
// Takes `struct input_event` records, and never blocks. The device keeps the descriptor.
int tw_device_descriptor(const tw_device *device);
void tw_device_destroy(tw_device *device);
