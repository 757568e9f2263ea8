// The event loop and its watchers. Everything but tw_wake is for the thread that holds the loop. That is the one
// that made it, except while it sleeps in tw_loop_run: then one other may borrow it.
#pragma once

#include <stdbool.h>

struct ev_loop;
typedef struct tw_loop tw_loop;
typedef struct tw_watcher tw_watcher;
typedef void (*tw_callback)(void *context);

// Returns NULL if the system has no descriptors or memory left. The loop lasts as long as the process.
tw_loop *tw_loop_create(void);
struct ev_loop *tw_loop_libev(const tw_loop *loop);
// Makes tw_loop_run call `poll` over and over instead of ever sleeping.
void tw_loop_spin_on(tw_loop *loop, tw_callback poll, void *context);
void tw_loop_run(tw_loop *loop);
void tw_loop_stop(tw_loop *loop);

bool tw_loop_is_held(const tw_loop *loop);
// Waits until the loop sleeps, and keeps it from running until it is given back.
void tw_loop_borrow(tw_loop *loop);
void tw_loop_give_back(tw_loop *loop);
// A borrower calls it before using libev directly, so that the loop knows the time and then looks at its watchers.
void tw_loop_will_change(tw_loop *loop);

// A watcher starts out idle, and is then given one of the four jobs below. Its callback may destroy it.
tw_watcher *tw_watcher_create(tw_loop *loop, tw_callback callback, void *context);
void tw_watcher_destroy(tw_watcher *watcher);
// Makes the watcher idle again.
void tw_watcher_stop(tw_watcher *watcher);
bool tw_watcher_is_active(const tw_watcher *watcher);

// The caller keeps the descriptor, and stops the watcher before closing it.
void tw_watch_descriptor(tw_watcher *watcher, int descriptor, bool for_writing);
void tw_watch_signal(tw_watcher *watcher, int number);
// Fires once.
void tw_watch_timeout(tw_watcher *watcher, double seconds);
// Fires once, at a time in seconds since 1970.
void tw_watch_date(tw_watcher *watcher, double date);
void tw_watch_wakeups(tw_watcher *watcher);

// From any thread, for a watcher of wake-ups. Several calls may yield one callback.
void tw_wake(tw_watcher *watcher);
