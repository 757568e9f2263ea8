#include "probe.h"

#include <errno.h>
#include <linux/input.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NS = 200000, PATIENCE_S = 10, EVENTS_PER_READ = 512 };

static int64_t now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int read_reports(int events) {
    struct input_event batch[EVENTS_PER_READ];
    ssize_t length = read(events, batch, sizeof batch);
    if (length <= 0) return length == 0 ? -EPIPE : -errno;
    int reports = 0;
    for (size_t i = 0; i < (size_t)length / sizeof *batch; i++) {
        reports += batch[i].type == EV_SYN && batch[i].code == SYN_REPORT;
    }
    return reports;
}

static void interrupt_read(int signal) { (void)signal; }

typedef struct awaited_byte {
    size_t offset;
    uint8_t value;
    int64_t deadline;
} awaited_byte;

static int read_hid_report(int hidraw, awaited_byte awaited) {
    uint8_t report[128];
    ssize_t length = read(hidraw, report, sizeof report);
    if (length <= 0) return length == 0 ? -EPIPE : -errno;
    if ((size_t)length > awaited.offset && report[awaited.offset] == awaited.value) return 1;
    // The alarm may have come between two reads.
    return now() < awaited.deadline ? 0 : -ETIMEDOUT;
}

// Without `awaited`, the descriptor yields input events.
static int64_t time_answer(int socket, const void *bytes, size_t length, int events, const awaited_byte *awaited) {
    // An alarm bounds the read, because a poll before it would be timed too.
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_read}, NULL);
    alarm(PATIENCE_S);
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);

    int64_t start = now();
    int reports = send(socket, bytes, length, MSG_NOSIGNAL) < 0 ? -errno : 0;
    while (reports == 0) reports = awaited ? read_hid_report(events, *awaited) : read_reports(events);
    int64_t elapsed = now() - start;

    alarm(0);
    if (reports < 0) return reports == -EINTR ? -ETIMEDOUT : reports;
    return elapsed;
}

int64_t probe_time_packet(int socket, const void *bytes, size_t length, int events) {
    return time_answer(socket, bytes, length, events, NULL);
}

int64_t probe_time_report(int socket, const void *bytes, size_t length, int hidraw, size_t offset, uint8_t value) {
    return time_answer(socket, bytes, length, hidraw, &(awaited_byte){offset, value, now() + PATIENCE_S * 1000000000LL});
}

int probe_drain_reports(int events) {
    int total = 0;
    while (poll(&(struct pollfd){.fd = events, .events = POLLIN}, 1, 0) > 0) {
        int reports = read_reports(events);
        if (reports < 0) return reports;
        total += reports;
    }
    return total;
}

int probe_grab(int events) { return ioctl(events, EVIOCGRAB, 1) < 0 ? -errno : 0; }
