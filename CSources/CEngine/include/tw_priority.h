// Real-time priority for the threads that carry input, and the bound on how much of a processor they take at that priority.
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

// Together they may use half of the time that passes, and 10 ms more. All zeros is a new budget.
typedef struct {
    double debt;
    double worked;
    double time;
} tw_budget;

// `worked` is all the processor time that they have used by `now`. False if they are over the budget.
bool tw_budget_allows(tw_budget *budget, double worked, double now);

// Makes the calling thread one of those that the rest applies to. There can be two, and both come before the guard.
void tw_priority_enlist(void);
// Their ids, and 0 after the last.
int tw_priority_thread(int index);

// From now on they drop to normal priority whenever they are over the budget, and `over` is woken. Returns 0 or an
// errno.
int tw_priority_guard(tw_watcher *over);
// Ends the guard, and their real-time priority.
void tw_priority_end(void);

bool tw_priority_has_time(void);
// Not for the threads that they start. False if the process has no such right.
bool tw_priority_take(void);
bool tw_priority_is_realtime(void);

// Has rtkit raise them, or only looks whether rtkit answers. It waits for D-Bus, perhaps for ever.
// On failure `cause` holds half a sentence.
bool tw_rtkit_ask(bool only_looks, char *cause, size_t capacity);

// For a thread whose work can wait: any ordinary thread that wakes on its processor goes first.
void tw_priority_defer(void);
