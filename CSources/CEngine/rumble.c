#include "tw_rumble.h"

#include <linux/uinput.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "clock.h"

// libevdev gives a device room for 10 effects, and has no setting for it.
enum { EFFECTS = 16, EVENTS_PER_WAKEUP = 16 };

// Players hear of rumble in acknowledgements, which can be 100 ms apart. Anything shorter could be missed.
static const double SHORTEST_SECONDS = 0.15;

typedef struct burst {
    double start;
    double end;
    struct ff_rumble_effect magnitude;
    // Only a periodic effect has one.
    struct ff_envelope envelope;
} burst;

typedef struct effect {
    struct ff_effect uploaded;
    burst playing;
    // What is left of a burst that was cut short.
    burst echo;
} effect;

struct tw_rumble {
    int descriptor;
    tw_watcher *watcher;
    // From 0 to 1.
    double gain;
    effect effects[EFFECTS];
};

static int strength(const burst *candidate, double now) {
    if (now < candidate->start || now >= candidate->end) return 0;
    return candidate->magnitude.strong_magnitude + candidate->magnitude.weak_magnitude;
}

// As for a real pad, the kernel's way with two plain motors: a wave of any shape drives both at its magnitude.
static burst burst_of(const struct ff_effect *source, double start, double end) {
    if (source->type == FF_RUMBLE) return (burst){.start = start, .end = end, .magnitude = source->u.rumble};
    uint16_t both = (uint16_t)MIN(abs(source->u.periodic.magnitude) * UINT16_MAX / INT16_MAX, UINT16_MAX);
    return (burst){start, end, {both, both}, source->u.periodic.envelope};
}

// A count of 0 stops the effect. Repeats run on without their delay between them.
static void play(effect *target, int count, double now) {
    const burst *old = &target->playing;
    burst rest = {.start = old->start, .end = old->start + SHORTEST_SECONDS, .magnitude = old->magnitude};
    // SDL restarts an effect right after it changes it, which must not wipe out the jolt before.
    if (strength(&rest, now) >= strength(&target->echo, now)) target->echo = rest;
    const struct ff_replay *replay = &target->uploaded.replay;
    double start = now + replay->delay / 1e3;
    double length = replay->length == 0 ? INFINITY : MAX(replay->length / 1e3 * count, SHORTEST_SECONDS);
    target->playing = count > 0 ? burst_of(&target->uploaded, start, start + length) : (burst){0};
}

// The game waits in its ioctl until this answers. A request that has expired fails to begin.
static void take_upload(tw_rumble *rumble, int request, double now) {
    struct uinput_ff_upload upload = {.request_id = (unsigned)request};
    if (ioctl(rumble->descriptor, UI_BEGIN_FF_UPLOAD, &upload) < 0) return;
    if (upload.effect.id >= 0 && upload.effect.id < EFFECTS) {
        effect *target = &rumble->effects[upload.effect.id];
        target->uploaded = upload.effect;
        // A new version of a running effect takes over at once. That is how SDL stops one.
        if (now < target->playing.end) play(target, 1, now);
    }
    upload.retval = 0;
    (void)ioctl(rumble->descriptor, UI_END_FF_UPLOAD, &upload);
}

// The kernel stops and erases a game's effects when it closes the device, or dies.
static void take_erasure(tw_rumble *rumble, int request, double now) {
    struct uinput_ff_erase erase = {.request_id = (unsigned)request};
    if (ioctl(rumble->descriptor, UI_BEGIN_FF_ERASE, &erase) < 0) return;
    if (erase.effect_id < EFFECTS) play(&rumble->effects[erase.effect_id], 0, now);
    erase.retval = 0;
    (void)ioctl(rumble->descriptor, UI_END_FF_ERASE, &erase);
}

static void take_requests(void *context) {
    tw_rumble *rumble = context;
    struct input_event events[EVENTS_PER_WAKEUP];
    ssize_t size = read(rumble->descriptor, events, sizeof events);
    double now = boot_seconds();
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *events; i++) {
        const struct input_event *event = &events[i];
        if (event->type == EV_UINPUT && event->code == UI_FF_UPLOAD) take_upload(rumble, event->value, now);
        if (event->type == EV_UINPUT && event->code == UI_FF_ERASE) take_erasure(rumble, event->value, now);
        if (event->type == EV_FF && event->code < EFFECTS) play(&rumble->effects[event->code], event->value, now);
        if (event->type == EV_FF && event->code == FF_GAIN) rumble->gain = (uint16_t)event->value / (double)UINT16_MAX;
    }
}

tw_rumble *tw_rumble_create(tw_loop *loop, const tw_device *gamepad) {
    tw_rumble *rumble = calloc(1, sizeof *rumble);
    if (rumble == NULL) return NULL;
    rumble->gain = 1;
    rumble->descriptor = tw_device_descriptor(gamepad);
    rumble->watcher = tw_watcher_create(loop, take_requests, rumble);
    if (rumble->watcher == NULL) {
        free(rumble);
        return NULL;
    }
    tw_watch_descriptor(rumble->watcher, rumble->descriptor, false);
    return rumble;
}

// It goes from the envelope's `level` to the magnitude in `milliseconds`.
static double ramp(double magnitude, uint16_t level, double seconds, uint16_t milliseconds) {
    double edge = MIN(2.0 * level, UINT16_MAX);
    return seconds * 1e3 < milliseconds ? edge + (magnitude - edge) * seconds * 1e3 / milliseconds : magnitude;
}

static uint8_t motor(const burst *playing, uint16_t magnitude, double gain, double now) {
    const struct ff_envelope *envelope = &playing->envelope;
    double shaped = ramp(magnitude, envelope->attack_level, now - playing->start, envelope->attack_length);
    shaped = ramp(shaped, envelope->fade_level, playing->end - now, envelope->fade_length);
    // Rounded up, so that the faintest rumble is not silence.
    return (uint8_t)(((int)(shaped * gain) + 256) / 257);
}

static void mix(tw_rumble_level *level, const burst *candidate, double gain, double now) {
    if (strength(candidate, now) == 0) return;
    level->strong = MAX(level->strong, motor(candidate, candidate->magnitude.strong_magnitude, gain, now));
    level->weak = MAX(level->weak, motor(candidate, candidate->magnitude.weak_magnitude, gain, now));
}

tw_rumble_level tw_rumble_at(const tw_rumble *rumble, double now) {
    tw_rumble_level level = {0, 0};
    for (int i = 0; i < EFFECTS; i++) {
        mix(&level, &rumble->effects[i].playing, rumble->gain, now);
        mix(&level, &rumble->effects[i].echo, rumble->gain, now);
    }
    return level;
}

void tw_rumble_destroy(tw_rumble *rumble) {
    if (rumble == NULL) return;
    tw_watcher_destroy(rumble->watcher);
    free(rumble);
}
