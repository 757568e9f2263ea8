// The benchmark's C side. Functions that can fail return a negative errno. None closes a descriptor it is given.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Waits 200 µs, sends the bytes, and blocks until `events` has yielded a SYN_REPORT. Returns the nanoseconds
// from just before the send, or -ETIMEDOUT after ten seconds.
int64_t probe_time_packet(int socket, const void *bytes, size_t length, int events);

// The same for a hidraw node, until a report has `value` at `offset`. Repeats of an earlier one are passed over.
int64_t probe_time_report(int socket, const void *bytes, size_t length, int hidraw, size_t offset, uint8_t value);

// Takes what can be read from `events` without waiting, and returns the number of reports in it.
int probe_drain_reports(int events);

// Keeps the events of this node from the desktop for as long as the descriptor is open.
int probe_grab(int events);

// Answers each datagram with one fixed report. Returns only on failure.
int floor_serve(int socket, int output);

// Returns the descriptor of a new virtual mouse, which lasts as long as the process.
int floor_create_mouse(void);

// Returns in a new process, which does the work. The caller stays behind until that one ends or a signal
// arrives, then ends every descendant, removes the folder, and exits in the same way.
int process_supervise(const char *folder);

// Starts a program in `folder`. It dies with the calling thread. Both lists end with NULL; `variables` holds
// NAME=VALUE entries to add. A negative processor leaves it unpinned.
int process_spawn(char *const *words, char *const *variables, const char *folder, int processor, int output);

// Lists the processors that the calling thread may use, and returns their number.
int process_processors(int *list, int capacity);

// Gives the calling thread the lowest real-time priority, which what it starts does not inherit, or takes it away.
int process_set_real_time(bool is_on);
bool process_is_real_time(int thread);

// Confines the calling thread to these processors.
int process_pin(const int *list, int count);

// Moves this process, which must have one thread, into a new network with nothing but loopback. It and its
// children may set that network's firewall.
int process_isolate(void);

// The files of Benchmarks/Embedded, so that the installed program needs no checkout.
const char *embedded_python_host(void);
const char *embedded_counter(void);

// A TLS client. It checks no certificate, since it talks only to a host that the benchmark started.
typedef struct tls_client tls_client;

// Shakes hands over a blocking socket. NULL on failure.
tls_client *tls_connect(int socket);
void tls_free(tls_client *client);

// Encrypts without sending, and returns the length of the result. The caller must send each result, in order.
int tls_seal(tls_client *client, const void *plain, int length, void *sealed, int capacity);

// 0 once the connection has ended or failed, and -EAGAIN if the socket has nothing yet.
int tls_read(tls_client *client, void *plain, int capacity);

// Shakes hands over all these connected sockets at once, for at most a minute. Returns how many succeeded.
int tls_shake_hands(const int *sockets, int count);
