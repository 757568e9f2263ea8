#include "tw_udp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/sock_diag.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "clock.h"

enum { LONGEST_DATAGRAM = 2048, RECEIVE_BUFFER = 1 << 20 };

typedef union {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} socket_address;

// An IPv4 datagram on a dual-stack socket brings both.
enum { CONTROL_SIZE = CMSG_SPACE(sizeof(struct in6_pktinfo)) + CMSG_SPACE(sizeof(struct in_pktinfo)) };

struct tw_udp {
    int socket;
    bool is_ipv4;
    bool is_wildcard;
    tw_datagram_handler handler;
    void *context;
    tw_loop *loop;
    tw_watcher *watcher;
    size_t control_length;
    _Alignas(struct cmsghdr) uint8_t control[CONTROL_SIZE];
    uint8_t datagram[LONGEST_DATAGRAM];
};

static struct in6_addr mapped(struct in_addr address) {
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xffff), address.s_addr}};
}

// Only a socket with several addresses pays for learning which one was asked.
static ssize_t read_datagram(tw_udp *udp, socket_address *peer) {
    socklen_t size = sizeof *peer;
    if (!udp->is_wildcard) {
        return recvfrom(udp->socket, udp->datagram, sizeof udp->datagram, 0, &peer->any, &size);
    }
    struct msghdr message = {.msg_name = peer,
                             .msg_namelen = size,
                             .msg_iov = &(struct iovec){udp->datagram, sizeof udp->datagram},
                             .msg_iovlen = 1,
                             .msg_control = udp->control,
                             .msg_controllen = sizeof udp->control};
    ssize_t length = recvmsg(udp->socket, &message, 0);
    udp->control_length = message.msg_controllen;
    return length;
}

static void handle(tw_udp *udp, socket_address *peer, size_t length) {
    if (udp->is_ipv4) {
        peer->six = (struct sockaddr_in6){.sin6_family = AF_INET6,
                                          .sin6_port = peer->four.sin_port,
                                          .sin6_addr = mapped(peer->four.sin_addr)};
    }
    udp->handler(udp->context, udp->datagram, length, &peer->six, boot_seconds());
}

// What is left unread wakes the loop again.
static void receive_one(void *udp) {
    socket_address peer;
    ssize_t length = read_datagram(udp, &peer);
    if (length >= 0) handle(udp, &peer, (size_t)length);
}

int tw_udp_open(int socket, bool is_ipv4, bool is_wildcard, tw_udp **result) {
    const int on = 1;
    const int buffer_size = RECEIVE_BUFFER;
    if (setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &buffer_size, sizeof buffer_size) < 0) return -errno;
    if (is_wildcard) {
        if (setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof on) < 0) return -errno;
        if (!is_ipv4 && setsockopt(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof on) < 0) return -errno;
    }
    tw_udp *udp = malloc(sizeof *udp);
    if (udp == NULL) return -ENOMEM;
    *udp = (tw_udp){.socket = socket, .is_ipv4 = is_ipv4, .is_wildcard = is_wildcard};
    *result = udp;
    return 0;
}

void tw_udp_set_handler(tw_udp *udp, tw_loop *loop, tw_datagram_handler handler, void *context) {
    udp->loop = loop;
    udp->handler = handler;
    udp->context = context;
}

int tw_udp_watch(tw_udp *udp) {
    udp->watcher = tw_watcher_create(udp->loop, receive_one, udp);
    if (udp->watcher == NULL) return -ENOMEM;
    tw_watch_descriptor(udp->watcher, udp->socket, false);
    return 0;
}

void tw_udp_spin(tw_udp *udp) { tw_loop_spin_on(udp->loop, receive_one, udp); }

void tw_udp_block(tw_udp *udp) {
    (void)fcntl(udp->socket, F_SETFL, 0);
    for (;;) {
        socket_address peer;
        ssize_t length = read_datagram(udp, &peer);
        if (length < 0) continue;
        tw_loop_borrow(udp->loop);
        handle(udp, &peer, (size_t)length);
        tw_loop_give_back(udp->loop);
    }
}

struct in6_addr tw_udp_destination(tw_udp *udp) {
    struct msghdr message = {.msg_control = udp->control, .msg_controllen = udp->control_length};
    struct in6_pktinfo six = {0};
    for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part != NULL; part = CMSG_NXTHDR(&message, part)) {
        if (part->cmsg_level == IPPROTO_IPV6 && part->cmsg_type == IPV6_PKTINFO) {
            memcpy(&six, CMSG_DATA(part), sizeof six);
        } else if (part->cmsg_level == IPPROTO_IP && part->cmsg_type == IP_PKTINFO) {
            // Unlike the other, it names an address of ours for a broadcast too.
            struct in_pktinfo four;
            memcpy(&four, CMSG_DATA(part), sizeof four);
            return mapped(four.ipi_spec_dst);
        }
    }
    return six.ipi6_addr;
}

static bool send_from(const struct in6_addr *source, int socket, struct msghdr message) {
    const struct in_pktinfo four = {.ipi_spec_dst = {source->s6_addr32[3]}};
    const struct in6_pktinfo six = {.ipi6_addr = *source};
    const bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(source);
    const size_t size = is_ipv4 ? sizeof four : sizeof six;
    _Alignas(struct cmsghdr) uint8_t control[CONTROL_SIZE] = {0};
    message.msg_control = control;
    message.msg_controllen = CMSG_SPACE(size);
    struct cmsghdr *part = CMSG_FIRSTHDR(&message);
    part->cmsg_len = CMSG_LEN(size);
    part->cmsg_level = is_ipv4 ? IPPROTO_IP : IPPROTO_IPV6;
    part->cmsg_type = is_ipv4 ? IP_PKTINFO : IPV6_PKTINFO;
    memcpy(CMSG_DATA(part), is_ipv4 ? (const void *)&four : &six, size);
    return sendmsg(socket, &message, MSG_DONTWAIT) >= 0;
}

void tw_udp_send(const tw_udp *udp, const void *bytes, size_t length, const struct sockaddr_in6 *peer,
                 const struct in6_addr *source) {
    socket_address to = {.six = *peer};
    if (udp->is_ipv4) {
        to.four = (struct sockaddr_in){
            .sin_family = AF_INET, .sin_port = peer->sin6_port, .sin_addr = {peer->sin6_addr.s6_addr32[3]}};
    }
    const struct msghdr message = {.msg_name = &to,
                                   .msg_namelen = sizeof to,
                                   .msg_iov = &(struct iovec){(void *)bytes, length},
                                   .msg_iovlen = 1};
    if (!IN6_IS_ADDR_UNSPECIFIED(source) && send_from(source, udp->socket, message)) return;
    (void)sendto(udp->socket, bytes, length, MSG_DONTWAIT, &to.any, sizeof to);
}

uint32_t tw_udp_overflows(const tw_udp *udp) {
    uint32_t counters[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof counters;
    (void)getsockopt(udp->socket, SOL_SOCKET, SO_MEMINFO, counters, &size);
    return counters[SK_MEMINFO_DROPS];
}

void tw_udp_close(tw_udp *udp) {
    tw_watcher_destroy(udp->watcher);
    free(udp);
}
