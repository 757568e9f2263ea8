// The guard is a timer on the thread's own processor time. So it costs a packet nothing, never wakes an idle host,
// and sees every way of being busy, even one that never returns to the loop.
#include "tw_priority.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

enum { CHECK_NANOSECONDS = 5000000, NAP_NANOSECONDS = 100000, LONG_SLICE_NANOSECONDS = 20000000 };

static tw_budget budget;
static tw_watcher *over_budget;
static timer_t timer;

static void drop(void) {
    // Only a privileged thread may clear the flag.
    (void)sched_setscheduler(0, SCHED_OTHER | SCHED_RESET_ON_FORK, &(struct sched_param){0});
}

static void check_budget([[maybe_unused]] int number) {
    int interrupted = errno;
    struct timespec worked = {0};
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &worked);
    if (!tw_budget_allows(&budget, (double)worked.tv_sec + (double)worked.tv_nsec / 1e9, boot_seconds())) {
        if (tw_priority_is_realtime()) {
            // Only a sleep at real-time priority resets the count for RLIMIT_RTTIME. Without one, the spells of
            // a long flood would add up until the kernel killed the process.
            (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
            drop();
        }
        tw_wake(over_budget);
    }
    errno = interrupted;
}

int tw_priority_guard(tw_watcher *over) {
    if (over_budget) return 0;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) < 0) return errno;
    over_budget = over;
    struct sigaction action = {.sa_handler = check_budget, .sa_flags = SA_RESTART};
    (void)sigaction(SIGVTALRM, &action, NULL);
    sigaddset(&action.sa_mask, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, NULL);
    const struct timespec period = {.tv_nsec = CHECK_NANOSECONDS};
    (void)timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    return 0;
}

void tw_priority_end(void) {
    if (!over_budget) return;
    drop();
    (void)timer_delete(timer);
}

bool tw_priority_has_time(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_RTTIME, &limit) == 0 && limit.rlim_cur >= TW_PRIORITY_LEAST_RTTIME;
}

static bool take(int priority) {
    return sched_setscheduler(0, SCHED_RR | SCHED_RESET_ON_FORK, &(struct sched_param){priority}) == 0;
}

bool tw_priority_take(void) {
    if (take(TW_PRIORITY)) return true;
    struct rlimit limit;
    if (getrlimit(RLIMIT_RTPRIO, &limit) < 0 || limit.rlim_max == 0) return false;
    limit.rlim_cur = MIN(limit.rlim_max, TW_PRIORITY);
    return setrlimit(RLIMIT_RTPRIO, &limit) == 0 && take((int)limit.rlim_cur);
}

bool tw_priority_is_realtime(void) {
    int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
    return policy == SCHED_RR || policy == SCHED_FIFO;
}

int tw_thread_id(void) { return gettid(); }

// Since Linux 6.12 a thread with a shorter slice goes before one with a longer. Both keep their fair share.
void tw_priority_defer(void) {
    // The first version of struct sched_attr, which older C libraries lack.
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) < 0) return;
    attributes.runtime = LONG_SLICE_NANOSECONDS;
    (void)syscall(SYS_sched_setattr, 0, &attributes, 0);
}
