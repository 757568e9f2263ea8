#include "tw_loop.h"

#include <ev.h>
#include <pthread.h>
#include <stdlib.h>

// Each turn of the loop costs a spinning host about as much as two polls.
enum { POLLS_PER_TURN = 64 };

struct tw_loop {
    pthread_mutex_t lock;
    bool is_borrowed;
    bool has_changed;
    bool stopping;
    struct ev_loop *ev;
    ev_async change;
    tw_callback poll;
    void *poll_context;
};

struct tw_watcher {
    ev_io io;
    ev_timer timer;
    ev_periodic periodic;
    ev_signal signal;
    ev_async async;
    struct ev_loop *ev;
    tw_loop *loop;
    tw_callback callback;
    void *context;
};

static _Thread_local const tw_loop *held;

static void hold(tw_loop *loop) {
    pthread_mutex_lock(&loop->lock);
    held = loop;
}

static void let_go(tw_loop *loop) {
    held = NULL;
    pthread_mutex_unlock(&loop->lock);
}

static void before_sleep(struct ev_loop *ev) { let_go(ev_userdata(ev)); }
static void after_sleep(struct ev_loop *ev) { hold(ev_userdata(ev)); }
static void on_change(struct ev_loop *ev, ev_async *change, int events) { (void)ev, (void)change, (void)events; }

// Such a lock also goes straight to whoever waits for it, so a flood cannot starve the timers.
static void make_lendable(tw_loop *loop) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(&loop->lock, &attributes);
    ev_async_init(&loop->change, on_change);
    ev_async_start(loop->ev, &loop->change);
    ev_set_userdata(loop->ev, loop);
    ev_set_loop_release_cb(loop->ev, before_sleep, after_sleep);
    hold(loop);
}

// libev wakes every minute to look for jumps of the wall clock, unless it has a timerfd that reports them.
// It makes that timerfd when the first periodic watcher starts.
static void sleep_without_limit(struct ev_loop *ev) {
    ev_periodic periodic;
    ev_periodic_init(&periodic, NULL, 0, 0, NULL);
    ev_periodic_start(ev, &periodic);
    ev_periodic_stop(ev, &periodic);
}

tw_loop *tw_loop_create(void) {
    tw_loop *loop = calloc(1, sizeof *loop);
    if (loop == NULL) return NULL;
    loop->ev = ev_loop_new(EVBACKEND_EPOLL | EVFLAG_NOENV);
    if (loop->ev == NULL) {
        free(loop);
        return NULL;
    }
    sleep_without_limit(loop->ev);
    make_lendable(loop);
    return loop;
}

struct ev_loop *tw_loop_libev(const tw_loop *loop) { return loop->ev; }

void tw_loop_spin_on(tw_loop *loop, tw_callback poll, void *context) {
    loop->poll = poll;
    loop->poll_context = context;
}

void tw_loop_run(tw_loop *loop) {
    if (loop->poll == NULL) {
        ev_run(loop->ev, 0);
        return;
    }
    while (!loop->stopping) {
        for (int i = 0; i < POLLS_PER_TURN; i++) loop->poll(loop->poll_context);
        ev_run(loop->ev, EVRUN_NOWAIT);
    }
}

void tw_loop_stop(tw_loop *loop) {
    loop->stopping = true;
    ev_break(loop->ev, EVBREAK_ALL);
}

bool tw_loop_is_held(const tw_loop *loop) { return held == loop; }

void tw_loop_borrow(tw_loop *loop) {
    hold(loop);
    loop->is_borrowed = true;
}

void tw_loop_will_change(tw_loop *loop) {
    if (!loop->is_borrowed || loop->has_changed) return;
    loop->has_changed = true;
    ev_now_update(loop->ev);
}

void tw_loop_give_back(tw_loop *loop) {
    bool has_changed = loop->has_changed;
    loop->is_borrowed = loop->has_changed = false;
    let_go(loop);
    if (has_changed) ev_async_send(loop->ev, &loop->change);
}

#define DEFINE_TRAMPOLINE(kind)                                                                              \
    static void on_##kind(struct ev_loop *ev, ev_##kind *source, int events) {                               \
        (void)ev, (void)events;                                                                              \
        const tw_watcher *watcher = source->data;                                                            \
        watcher->callback(watcher->context);                                                                 \
    }
DEFINE_TRAMPOLINE(io)
DEFINE_TRAMPOLINE(timer)
DEFINE_TRAMPOLINE(periodic)
DEFINE_TRAMPOLINE(signal)
DEFINE_TRAMPOLINE(async)

tw_watcher *tw_watcher_create(tw_loop *loop, tw_callback callback, void *context) {
    tw_watcher *watcher = malloc(sizeof *watcher);
    if (watcher == NULL) return NULL;
    *watcher = (tw_watcher){.ev = loop->ev, .loop = loop, .callback = callback, .context = context};
    ev_init(&watcher->io, on_io);
    ev_init(&watcher->timer, on_timer);
    ev_init(&watcher->periodic, on_periodic);
    ev_init(&watcher->signal, on_signal);
    ev_init(&watcher->async, on_async);
    watcher->io.data = watcher->timer.data = watcher->signal.data = watcher->async.data = watcher;
    watcher->periodic.data = watcher;
    return watcher;
}

void tw_watcher_destroy(tw_watcher *watcher) {
    if (watcher == NULL) return;
    tw_watcher_stop(watcher);
    free(watcher);
}

void tw_watcher_stop(tw_watcher *watcher) {
    tw_loop_will_change(watcher->loop);
    ev_io_stop(watcher->ev, &watcher->io);
    ev_timer_stop(watcher->ev, &watcher->timer);
    ev_periodic_stop(watcher->ev, &watcher->periodic);
    ev_signal_stop(watcher->ev, &watcher->signal);
    ev_async_stop(watcher->ev, &watcher->async);
}

bool tw_watcher_is_active(const tw_watcher *watcher) {
    return ev_is_active(&watcher->io) || ev_is_active(&watcher->timer) || ev_is_active(&watcher->signal) ||
           ev_is_active(&watcher->async) || ev_is_active(&watcher->periodic);
}

void tw_watch_descriptor(tw_watcher *watcher, int descriptor, bool for_writing) {
    tw_watcher_stop(watcher);
    ev_io_set(&watcher->io, descriptor, for_writing ? EV_WRITE : EV_READ);
    ev_io_start(watcher->ev, &watcher->io);
}

void tw_watch_signal(tw_watcher *watcher, int number) {
    tw_watcher_stop(watcher);
    ev_signal_set(&watcher->signal, number);
    ev_signal_start(watcher->ev, &watcher->signal);
}

void tw_watch_timeout(tw_watcher *watcher, double seconds) {
    tw_watcher_stop(watcher);
    ev_now_update(watcher->ev);
    ev_timer_set(&watcher->timer, seconds, 0);
    ev_timer_start(watcher->ev, &watcher->timer);
}

void tw_watch_date(tw_watcher *watcher, double date) {
    tw_watcher_stop(watcher);
    ev_periodic_set(&watcher->periodic, date, 0, NULL);
    ev_periodic_start(watcher->ev, &watcher->periodic);
}

void tw_watch_wakeups(tw_watcher *watcher) {
    tw_watcher_stop(watcher);
    ev_async_start(watcher->ev, &watcher->async);
}

void tw_wake(tw_watcher *watcher) { ev_async_send(watcher->ev, &watcher->async); }
