// DTLS 1.2 with a pre-shared key or with certificates, without sockets: datagrams are fed in, and taken out.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TW_DTLS_LONGEST_KEY = 64, TW_DTLS_LONGEST_DATAGRAM = 2048, TW_DTLS_FINGERPRINT_SIZE = 32 };

typedef struct tw_dtls tw_dtls;
typedef struct tw_dtls_listener tw_dtls_listener;
typedef struct tw_dtls_certificate tw_dtls_certificate;

typedef enum __attribute__((enum_extensibility(closed))) {
    TW_DTLS_HANDSHAKING,
    TW_DTLS_OPEN,
    // The server does not know the client's identity.
    TW_DTLS_REFUSED,
    // By the peer, by an error, or after 12 retransmissions.
    TW_DTLS_CLOSED,
} tw_dtls_state;

typedef struct {
    const uint8_t *start;
    size_t length;
} tw_dtls_bytes;

// Writes the identity's key, of TW_DTLS_LONGEST_KEY bytes at most, and returns its length. 0 refuses.
typedef size_t (*tw_dtls_key_finder)(void *context, const char *identity, uint8_t *key);

// The first flight is then ready to be taken. NULL if OpenSSL fails.
tw_dtls *tw_dtls_connect(const char *identity, const uint8_t *key, size_t key_length);
void tw_dtls_destroy(tw_dtls *dtls);

tw_dtls_state tw_dtls_get_state(const tw_dtls *dtls);
// The identity that the client gave; NULL until it has. Only an open connection has proved it.
const char *tw_dtls_identity(const tw_dtls *dtls);

// Lends a datagram, which must last until tw_dtls_read returns 0.
void tw_dtls_feed(tw_dtls *dtls, const void *datagram, size_t length);
// Advances the handshake, and returns the length of the next authentic message, or 0.
size_t tw_dtls_read(tw_dtls *dtls, void *message, size_t capacity);
void tw_dtls_write(tw_dtls *dtls, const void *message, size_t length);
void tw_dtls_close(tw_dtls *dtls);

// Seconds until tw_dtls_retransmit is due, or infinity.
double tw_dtls_timeout(tw_dtls *dtls);
void tw_dtls_retransmit(tw_dtls *dtls);

// What the calls above have left to send, as one datagram. It is good until the next of them.
tw_dtls_bytes tw_dtls_take(tw_dtls *dtls);

// NULL if OpenSSL fails. It must outlive the connections that it accepts.
tw_dtls_listener *tw_dtls_listener_create(tw_dtls_key_finder find_key, void *context);
void tw_dtls_listener_destroy(tw_dtls_listener *listener);

// Looks at a ClientHello, and remembers nothing of it. True if it returns a cookie that was made for `peer`
// in this period or the one before. Otherwise `reply` holds the request for one, or nothing for junk.
bool tw_dtls_listen(tw_dtls_listener *listener, tw_dtls_bytes hello, tw_dtls_bytes peer, uint64_t period,
                    tw_dtls_bytes *reply);
// Starts the handshake of the ClientHello that has just passed tw_dtls_listen.
tw_dtls *tw_dtls_accept(tw_dtls_listener *listener);

// Makes a self-signed certificate, and writes its SHA-256 digest to `fingerprint`. NULL if OpenSSL fails.
tw_dtls_certificate *tw_dtls_certificate_create(uint8_t *fingerprint);
void tw_dtls_certificate_destroy(tw_dtls_certificate *certificate);
// Starts a handshake that accepts only the certificate with that digest. NULL if OpenSSL fails.
tw_dtls *tw_dtls_start(const tw_dtls_certificate *certificate, const uint8_t *peer_fingerprint, bool is_client);
