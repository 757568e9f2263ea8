// The host's one dual-stack UDP socket.
#pragma once

#include <netinet/in.h>
#include <stddef.h>
#include <stdint.h>

#include "tw_loop.h"

typedef struct tw_udp tw_udp;

// The pointers are good until it returns. `now` is CLOCK_BOOTTIME, in seconds.
typedef void (*tw_datagram_handler)(void *context, const uint8_t *bytes, size_t length,
                                    const struct sockaddr_in6 *peer, double now);

// Binds, and replaces a port of 0 in `address` by the one chosen. Returns 0 or a negative errno.
int tw_udp_open(struct sockaddr_in6 *address, tw_udp **result);
// Starts reading. With `busy_poll` the loop spins on the socket instead of sleeping.
int tw_udp_serve(tw_udp *udp, tw_loop *loop, bool busy_poll, tw_datagram_handler handler, void *context);
// Never waits: a datagram that finds no room is lost, as it could be on the way.
void tw_udp_send(const tw_udp *udp, const void *bytes, size_t length, const struct sockaddr_in6 *peer);
// How many datagrams the kernel threw away before they could be read.
uint32_t tw_udp_overflows(const tw_udp *udp);
void tw_udp_close(tw_udp *udp);
