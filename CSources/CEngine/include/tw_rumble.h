// Takes a gamepad's force feedback from games, and tells how hard it should be shaking.
#pragma once

#include "tw_device.h"
#include "tw_loop.h"

typedef struct tw_rumble tw_rumble;

typedef struct tw_rumble_level {
    uint8_t strong;
    uint8_t weak;
} tw_rumble_level;

// The gamepad must outlive it. Returns NULL without memory.
tw_rumble *tw_rumble_create(tw_loop *loop, const tw_device *gamepad);
// `now` is CLOCK_BOOTTIME, in seconds.
tw_rumble_level tw_rumble_at(const tw_rumble *rumble, double now);
void tw_rumble_destroy(tw_rumble *rumble);
