// Real-time priority for one thread, and the bound on how much of a processor it takes at that priority.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "tw_loop.h"

enum {
    // Above every ordinary program, and below sound servers and the kernel's interrupt threads.
    TW_PRIORITY = 10,
    // The least RLIMIT_RTTIME, in microseconds, that the budget stays well clear of.
    TW_PRIORITY_LEAST_RTTIME = 100000,
};

// A thread may use half of the time that passes, and 10 ms more. All zeros is a new budget.
typedef struct {
    double debt;
    double worked;
    double time;
} tw_budget;

// `worked` is all the processor time that the thread has used by `now`. False if it is over its budget.
bool tw_budget_allows(tw_budget *budget, double worked, double now);

// From now on the calling thread drops to normal priority whenever it is over its budget, and `over` is woken.
// One thread of a process can be guarded. Returns 0 or an errno.
int tw_priority_guard(tw_watcher *over);
// Ends the guard, and the calling thread's real-time priority.
void tw_priority_end(void);

bool tw_priority_has_time(void);
// For the calling thread, and not for those that it starts. False if the process has no such right.
bool tw_priority_take(void);
bool tw_priority_is_realtime(void);
int tw_thread_id(void);

// Has rtkit raise `thread`, or with 0 only looks whether rtkit answers. It waits for D-Bus, perhaps for ever.
// On failure `cause` holds half a sentence.
bool tw_rtkit_ask(int thread, char *cause, size_t capacity);

// For a thread whose work can wait: any ordinary thread that wakes on its processor goes first.
void tw_priority_defer(void);
