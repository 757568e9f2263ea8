// The guard is a timer on each thread's own processor time. So it costs a packet nothing, never wakes an idle host,
// and sees every way of being busy, even one that never returns to the loop.
#include "tw_priority.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

enum { MOST_THREADS = 2, CHECK_NANOSECONDS = 5000000, NAP_NANOSECONDS = 100000, LONG_SLICE_NANOSECONDS = 20000000 };

static struct {
    pid_t id;
    clockid_t clock;
    timer_t timer;
} threads[MOST_THREADS];
static int thread_count;
static int timer_count;
static tw_budget budget;
static atomic_flag is_checking = ATOMIC_FLAG_INIT;
static tw_watcher *over_budget;

static bool set_all(int policy, int priority) {
    bool is_set = true;
    for (int i = 0; i < thread_count; i++) {
        // Only a privileged thread may clear the flag.
        is_set &= sched_setscheduler(threads[i].id, policy | SCHED_RESET_ON_FORK, &(struct sched_param){priority}) == 0;
    }
    return is_set;
}

static bool is_realtime(pid_t thread) {
    int policy = sched_getscheduler(thread) & ~SCHED_RESET_ON_FORK;
    return policy == SCHED_RR || policy == SCHED_FIFO;
}

static bool is_over_budget(void) {
    // The other thread is checking.
    if (atomic_flag_test_and_set(&is_checking)) return false;
    double worked = 0;
    for (int i = 0; i < thread_count; i++) {
        struct timespec time = {0};
        (void)clock_gettime(threads[i].clock, &time);
        worked += (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    }
    bool is_over = !tw_budget_allows(&budget, worked, boot_seconds());
    atomic_flag_clear(&is_checking);
    return is_over;
}

static void check_budget([[maybe_unused]] int number) {
    int interrupted = errno;
    if (is_over_budget()) {
        // Only a sleep at real-time priority resets the count for RLIMIT_RTTIME. Without one, the spells of
        // a long flood would add up until the kernel killed the process.
        if (is_realtime(0)) (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        // Both, since one would lend its priority to the other through the loop's lock.
        set_all(SCHED_OTHER, 0);
        tw_wake(over_budget);
    }
    errno = interrupted;
}

void tw_priority_enlist(void) {
    assert(thread_count < MOST_THREADS && timer_count == 0);
    threads[thread_count].id = gettid();
    pthread_getcpuclockid(pthread_self(), &threads[thread_count].clock);
    thread_count++;
    sigset_t check;
    sigemptyset(&check);
    sigaddset(&check, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &check, NULL);
}

int tw_priority_thread(int index) { return index < thread_count ? threads[index].id : 0; }

int tw_priority_guard(tw_watcher *over) {
    if (timer_count == 0) over_budget = over;
    (void)sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = check_budget, .sa_flags = SA_RESTART}, NULL);
    for (; timer_count < thread_count; timer_count++) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
        event._sigev_un._tid = threads[timer_count].id;
        if (timer_create(threads[timer_count].clock, &event, &threads[timer_count].timer) < 0) return errno;
        const struct timespec period = {.tv_nsec = CHECK_NANOSECONDS};
        (void)timer_settime(threads[timer_count].timer, 0, &(struct itimerspec){period, period}, NULL);
    }
    return 0;
}

void tw_priority_end(void) {
    if (timer_count > 0) set_all(SCHED_OTHER, 0);
    for (int i = 0; i < timer_count; i++) (void)timer_delete(threads[i].timer);
}

bool tw_priority_has_time(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_RTTIME, &limit) == 0 && limit.rlim_cur >= TW_PRIORITY_LEAST_RTTIME;
}

bool tw_priority_take(void) {
    if (set_all(SCHED_RR, TW_PRIORITY)) return true;
    struct rlimit limit;
    if (getrlimit(RLIMIT_RTPRIO, &limit) < 0 || limit.rlim_max == 0) return false;
    limit.rlim_cur = MIN(limit.rlim_max, TW_PRIORITY);
    return setrlimit(RLIMIT_RTPRIO, &limit) == 0 && set_all(SCHED_RR, (int)limit.rlim_cur);
}

bool tw_priority_is_realtime(void) {
    bool is_so = true;
    for (int i = 0; i < thread_count; i++) is_so &= is_realtime(threads[i].id);
    return is_so;
}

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
