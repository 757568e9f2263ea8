#include "tw_output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "backlog.h"

enum { WRITES_PER_WAKEUP = 64, ENLARGED_PIPE = 1 << 20 };

// A full disk does not announce that it has room again.
static const double RETRY_SECONDS = 1;

struct tw_output {
    int stream;
    int stalled_by;
    int descriptors[TW_SLOTS];
    // How many bytes of the oldest report a short write got out.
    size_t written;
    report building;
    tw_device *devices[TW_SLOTS];
    tw_watcher *retry;
    tw_callback on_stall;
    void *context;
    backlog waiting;
};

// Returns the size in bytes, with the SYN_REPORT.
static size_t terminate(report *finished) {
    struct input_event *end = &finished->events[finished->count];
    *end = finished->events[0];
    end->type = EV_SYN;
    end->code = SYN_REPORT;
    end->value = 0;
    return (finished->count + 1) * sizeof *end;
}

// True if the whole report is out. Otherwise arranges the next try.
static bool write_to_stream(tw_output *output, report *next) {
    size_t size = terminate(next);
    while (output->written < size) {
        ssize_t taken = write(output->stream, (char *)next->events + output->written, size - output->written);
        if (taken <= 0) {
            output->stalled_by = taken < 0 ? errno : EIO;
            if (output->stalled_by == EAGAIN) {
                tw_watch_descriptor(output->retry, output->stream, true);
            } else {
                tw_watch_timeout(output->retry, RETRY_SECONDS);
            }
            return false;
        }
        output->written += (size_t)taken;
    }
    output->written = 0;
    return true;
}

static void flush(tw_output *output, size_t most) {
    for (; output->waiting.count > 0; backlog_pop(&output->waiting)) {
        if (most-- == 0) {
            tw_watch_timeout(output->retry, 0);
            return;
        }
        if (!write_to_stream(output, backlog_oldest(&output->waiting))) return;
    }
    output->stalled_by = 0;
    tw_watcher_stop(output->retry);
}

static void flush_some(void *output) { flush(output, WRITES_PER_WAKEUP); }

static void send_to_stream(tw_output *output, report *next, double now) {
    for (unsigned i = 0; i < next->count; i++) {
        next->events[i].input_event_sec = (long)now;
        next->events[i].input_event_usec = (long)((now - (double)(long)now) * 1e6);
    }
    if (backlog_cancels(&output->waiting, next)) return;
    bool was_flowing = output->waiting.count == 0;
    if (was_flowing && write_to_stream(output, next)) return;
    backlog_push(&output->waiting, next);
    if (was_flowing) output->on_stall(output->context);
}

tw_output *tw_output_create(tw_loop *loop, int stream, tw_callback on_stall, void *context) {
    tw_output *output = calloc(1, sizeof *output);
    if (output == NULL) return NULL;
    output->retry = tw_watcher_create(loop, flush_some, output);
    if (output->retry == NULL) {
        free(output);
        return NULL;
    }
    output->stream = stream;
    output->on_stall = on_stall;
    output->context = context;
    for (int slot = 0; slot < TW_SLOTS; slot++) output->descriptors[slot] = -1;
    return output;
}

void tw_output_attach(tw_output *output, int slot, tw_device *device) {
    output->devices[slot] = device;
    output->descriptors[slot] = tw_device_descriptor(device);
}

tw_device *tw_output_detach(tw_output *output, int slot) {
    tw_device *device = output->devices[slot];
    output->devices[slot] = NULL;
    output->descriptors[slot] = -1;
    return device;
}

void tw_output_add(tw_output *output, uint16_t type, uint16_t code, int32_t value) {
    report *building = &output->building;
    if (building->count == REPORT_EVENTS || code >= KEY_CNT) return;
    building->events[building->count++] = (struct input_event){.type = type, .code = code, .value = value};
}

void tw_output_send(tw_output *output, int slot, double now) {
    report *next = &output->building;
    if (next->count == 0) return;
    next->slot = slot;
    if (output->stream >= 0) {
        send_to_stream(output, next, now);
    } else {
        // uinput has no queue that could fill, but a signal can interrupt the wait for its lock.
        size_t size = terminate(next);
        if (TEMP_FAILURE_RETRY(write(output->descriptors[slot], next->events, size)) < 0) output->waiting.dropped++;
    }
    next->count = 0;
}

tw_output_health tw_output_check(const tw_output *output) {
    return (tw_output_health){output->stalled_by, output->waiting.count, output->waiting.dropped};
}

bool tw_output_drain(tw_output *output) {
    if (output->waiting.count == 0) return true;
    (void)fcntl(output->stream, F_SETPIPE_SZ, ENLARGED_PIPE);
    flush(output, SIZE_MAX);
    return output->waiting.count == 0;
}

void tw_output_destroy(tw_output *output) {
    for (int slot = 0; slot < TW_SLOTS; slot++) tw_device_destroy(output->devices[slot]);
    tw_watcher_destroy(output->retry);
    free(output);
}
