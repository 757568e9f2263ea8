// Serves a UDP socket of either family. IPv4 addresses come and go in their mapped form.
#pragma once

#include <netinet/in.h>
#include <stddef.h>
#include <stdint.h>

#include "tw_loop.h"

typedef struct tw_udp tw_udp;

// The pointers are good until it returns. `now` is CLOCK_BOOTTIME, in seconds.
typedef void (*tw_datagram_handler)(void *context, const uint8_t *bytes, size_t length,
                                    const struct sockaddr_in6 *peer, double now);

// Borrows a bound socket, which must outlive the result. Returns 0 or a negative errno.
int tw_udp_open(int socket, bool is_ipv4, bool is_wildcard, tw_udp **result);
// The handler runs while the loop is held, in each of the three ways of reading that follow.
void tw_udp_set_handler(tw_udp *udp, tw_loop *loop, tw_datagram_handler handler, void *context);
// The loop reads when it is woken. Returns 0 or a negative errno.
int tw_udp_watch(tw_udp *udp);
// The loop spins on the socket instead of sleeping.
void tw_udp_spin(tw_udp *udp);
// The calling thread sleeps in the read itself, which spares each datagram a turn of the loop. It never returns.
void tw_udp_block(tw_udp *udp);
// For a handler: the address that its datagram came to, or :: if the socket has only one.
struct in6_addr tw_udp_destination(tw_udp *udp);
// Never waits: a datagram that finds no room is lost, as it could be on the way. With a `source` of ::, or
// one that cannot be sent from, the kernel chooses.
void tw_udp_send(const tw_udp *udp, const void *bytes, size_t length, const struct sockaddr_in6 *peer,
                 const struct in6_addr *source);
// How many datagrams the kernel threw away before they could be read.
uint32_t tw_udp_overflows(const tw_udp *udp);
void tw_udp_close(tw_udp *udp);
