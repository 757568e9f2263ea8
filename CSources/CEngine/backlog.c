#include "backlog.h"

static bool is_key(const report *candidate) { return candidate->events[0].type == EV_KEY; }

static report *at(backlog *queue, size_t position) {
    return &queue->reports[(queue->first + position) % BACKLOG_CAPACITY];
}

// Relative axes add up, and absolute ones keep their latest value. False if the result would not fit.
static bool fold(report *into, const report *incoming) {
    report folded = *into;
    for (unsigned i = 0; i < incoming->count; i++) {
        struct input_event event = incoming->events[i];
        unsigned slot = 0;
        while (slot < folded.count &&
               (folded.events[slot].type != event.type || folded.events[slot].code != event.code)) {
            slot++;
        }
        if (slot == REPORT_EVENTS) return false;
        if (slot == folded.count) {
            folded.count++;
        } else if (event.type == EV_REL &&
                   __builtin_add_overflow(event.value, folded.events[slot].value, &event.value)) {
            return false;
        }
        folded.events[slot] = event;
    }
    *into = folded;
    return true;
}

bool backlog_cancels(backlog *queue, const report *incoming) {
    if (queue->withheld_count == 0 || !is_key(incoming)) return false;
    bool *withheld = &queue->withheld[incoming->slot][incoming->events[0].code];
    if (!*withheld) return false;
    *withheld = false;
    queue->withheld_count--;
    queue->dropped++;
    return true;
}

static void push_axes(backlog *queue, const report *incoming) {
    report *overflow = &queue->overflow[incoming->slot];
    report *last = queue->count > 1 ? at(queue, queue->count - 1) : NULL;
    if (overflow->count > 0 || queue->count >= BACKLOG_LIMIT) {
        overflow->slot = incoming->slot;
        if (!fold(overflow, incoming)) queue->dropped++;
    } else if (last == NULL || is_key(last) || last->slot != incoming->slot || !fold(last, incoming)) {
        *at(queue, queue->count++) = *incoming;
    }
}

void backlog_push(backlog *queue, const report *incoming) {
    if (!is_key(incoming)) {
        push_axes(queue, incoming);
        return;
    }
    // Past the limit only releases get in, and the devices have fewer keys than there is room left.
    if (queue->count < (incoming->events[0].value == 0 ? BACKLOG_CAPACITY : BACKLOG_LIMIT)) {
        *at(queue, queue->count++) = *incoming;
        return;
    }
    queue->dropped++;
    queue->withheld[incoming->slot][incoming->events[0].code] = true;
    queue->withheld_count++;
}

report *backlog_oldest(backlog *queue) { return at(queue, 0); }

void backlog_pop(backlog *queue) {
    // Starting over when empty leaves most of the ring untouched, and so out of resident memory.
    queue->first = --queue->count == 0 ? 0 : (queue->first + 1) % BACKLOG_CAPACITY;
    for (int slot = 0; slot < TW_SLOTS && queue->count < BACKLOG_LIMIT; slot++) {
        if (queue->overflow[slot].count == 0) continue;
        *at(queue, queue->count++) = queue->overflow[slot];
        queue->overflow[slot].count = 0;
    }
}
