#include "tw_udp.h"

#include <errno.h>
#include <linux/sock_diag.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clock.h"

// The cap on reads lets timers and other sockets have their turn during a flood.
enum { LONGEST_DATAGRAM = 2048, READS_PER_WAKEUP = 64, RECEIVE_BUFFER = 1 << 20 };

// Datagrams closer together than this many seconds suggest that more are waiting.
static const double BURST_GAP = 50e-6;

struct tw_udp {
    int socket;
    tw_datagram_handler handler;
    void *context;
    double last_arrival;
    tw_watcher *watcher;
    uint8_t datagram[LONGEST_DATAGRAM];
};

// Handles one datagram, if there is one. True if it came close behind the one before.
static bool receive_one(tw_udp *udp) {
    struct sockaddr_in6 peer;
    socklen_t peer_size = sizeof peer;
    ssize_t length =
        recvfrom(udp->socket, udp->datagram, sizeof udp->datagram, 0, (struct sockaddr *)&peer, &peer_size);
    if (length < 0) return false;

    double now = boot_seconds();
    udp->handler(udp->context, udp->datagram, (size_t)length, &peer, now);

    bool in_burst = now - udp->last_arrival < BURST_GAP;
    udp->last_arrival = now;
    return in_burst;
}

// Reading on until EAGAIN would add a system call to every lone packet, which delays a reader of the events
// that shares the processor. What is left unread wakes the loop again.
static void receive(void *udp) {
    for (int reads = 0; reads < READS_PER_WAKEUP && receive_one(udp); reads++) {}
}

static void poll_once(void *udp) { receive_one(udp); }

int tw_udp_open(struct sockaddr_in6 *address, tw_udp **result) {
    tw_udp *udp = calloc(1, sizeof *udp);
    if (udp == NULL) return -ENOMEM;
    const int off = 0;
    const int buffer_size = RECEIVE_BUFFER;
    socklen_t size = sizeof *address;
    udp->socket = socket(AF_INET6, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (udp->socket < 0 || setsockopt(udp->socket, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off) < 0 ||
        setsockopt(udp->socket, SOL_SOCKET, SO_RCVBUF, &buffer_size, sizeof buffer_size) < 0 ||
        bind(udp->socket, (struct sockaddr *)address, size) < 0 ||
        getsockname(udp->socket, (struct sockaddr *)address, &size) < 0) {
        int error = errno;
        tw_udp_close(udp);
        return -error;
    }
    *result = udp;
    return 0;
}

int tw_udp_serve(tw_udp *udp, tw_loop *loop, bool busy_poll, tw_datagram_handler handler, void *context) {
    udp->handler = handler;
    udp->context = context;
    if (busy_poll) {
        tw_loop_spin_on(loop, poll_once, udp);
        return 0;
    }
    udp->watcher = tw_watcher_create(loop, receive, udp);
    if (udp->watcher == NULL) return -ENOMEM;
    tw_watch_descriptor(udp->watcher, udp->socket, false);
    return 0;
}

void tw_udp_send(const tw_udp *udp, const void *bytes, size_t length, const struct sockaddr_in6 *peer) {
    (void)sendto(udp->socket, bytes, length, 0, (const struct sockaddr *)peer, sizeof *peer);
}

uint32_t tw_udp_overflows(const tw_udp *udp) {
    uint32_t counters[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof counters;
    (void)getsockopt(udp->socket, SOL_SOCKET, SO_MEMINFO, counters, &size);
    return counters[SK_MEMINFO_DROPS];
}

void tw_udp_close(tw_udp *udp) {
    tw_watcher_destroy(udp->watcher);
    if (udp->socket >= 0) close(udp->socket);
    free(udp);
}
