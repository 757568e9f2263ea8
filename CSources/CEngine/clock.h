#pragma once

#include <time.h>

// The time that the Swift side calls uptime.
static inline double boot_seconds(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_BOOTTIME, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
