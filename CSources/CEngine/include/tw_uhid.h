// Virtual HID devices, made through /dev/uhid. A descriptor holds one device, and never blocks.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct tw_uhid_handlers {
    void *context;
    // The driver or a game has sent an output report.
    void (*on_output)(void *context, const uint8_t *report, size_t size);
    // Fills in a feature report and returns its size, or 0 if there is no such.
    size_t (*on_feature)(void *context, uint8_t id, uint8_t *report, size_t room);
} tw_uhid_handlers;

// Makes a Bluetooth device, which the kernel's driver takes on later. Returns 0 or -1, as a system call does.
int tw_uhid_create(int uhid, const char *name, const char *place, const char *address, uint32_t vendor,
                   uint32_t product, const uint8_t *descriptor, size_t size);
void tw_uhid_send(int uhid, const void *report, size_t size);
// Takes one message from the kernel. A request is answered at once, since a game may be waiting.
void tw_uhid_serve(int uhid, tw_uhid_handlers handlers);
// Takes milliseconds, so keep it off a running loop.
void tw_uhid_destroy(int uhid);
