// Writes input reports, one `write` each, to virtual devices or to one stream. It never blocks.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "tw_device.h"
#include "tw_loop.h"

typedef struct tw_output tw_output;

typedef struct tw_output_health {
    // The errno of the write that stalled the stream, or 0 while it flows.
    int stalled_by;
    size_t waiting_reports;
    uint64_t dropped_reports;
} tw_output_health;

// `stream` is a non-blocking descriptor that gets every device's reports, or -1 to use attached devices.
// The caller keeps it. `on_stall` is called when the stream stalls. Returns NULL without memory.
tw_output *tw_output_create(tw_loop *loop, int stream, tw_callback on_stall, void *context);
// Takes the device over. Reports for a slot that has no device are dropped.
void tw_output_attach(tw_output *output, int slot, tw_device *device);
// Gives it back.
tw_device *tw_output_detach(tw_output *output, int slot);

// Adds to the report being built. A report holds either one key, or axes.
void tw_output_add(tw_output *output, uint16_t type, uint16_t code, int32_t value);
// Ends the report with SYN_REPORT and writes it. A stream's records are stamped with `now`.
void tw_output_send(tw_output *output, int slot, double now);

tw_output_health tw_output_check(const tw_output *output);
// Tries once more to write what waits, enlarging a pipe to hold it. True if nothing is left.
bool tw_output_drain(tw_output *output);
void tw_output_destroy(tw_output *output);
