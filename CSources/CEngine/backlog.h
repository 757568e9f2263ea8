// The reports that a stalled stream has not taken yet. It is bounded, yet always has room for a release.
#pragma once

#include <linux/input.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tw_device.h"

enum { REPORT_EVENTS = 8, BACKLOG_LIMIT = 4096, BACKLOG_CAPACITY = BACKLOG_LIMIT + 2 * KEY_CNT };

typedef struct report {
    int slot;
    // Without the SYN_REPORT, for which there is always room.
    unsigned count;
    struct input_event events[REPORT_EVENTS + 1];
} report;

typedef struct backlog {
    size_t count;
    // Keys whose press was dropped, so that their release must be dropped too.
    unsigned withheld_count;
    uint64_t dropped;
    size_t first;
    bool withheld[TW_SLOTS][KEY_CNT];
    // What the axes of each device did while there was no room, so that no stick stays pushed.
    report overflow[TW_SLOTS];
    report reports[BACKLOG_CAPACITY];
} backlog;

// True if the report is the release of a press that was dropped, and so must not be written.
bool backlog_cancels(backlog *queue, const report *incoming);
// Queues the report, folds it into another, or drops a press. The oldest report is never changed.
void backlog_push(backlog *queue, const report *incoming);
report *backlog_oldest(backlog *queue);
void backlog_pop(backlog *queue);
