#pragma once

#include "tw_dtls.h"

#include <openssl/ssl.h>

enum { COOKIE_SIZE = 32, LONGEST_IDENTITY = 64 };

// The key exchange keeps a device's key from others who hold the same link. An AEAD cipher matters too:
// with encrypt-then-MAC, OpenSSL ends the connection at a forged record instead of dropping it.
#define PSK_CIPHER "ECDHE-PSK-CHACHA20-POLY1305"

struct tw_dtls {
    SSL *ssl;
    tw_dtls_state state;
    tw_dtls_bytes inbox;
    size_t outbox_length;
    uint8_t outbox[TW_DTLS_LONGEST_DATAGRAM];
    union {
        struct {
            char identity[LONGEST_IDENTITY];
            uint8_t key[TW_DTLS_LONGEST_KEY];
            size_t key_length;
        } client;
        // The present period's, and the one before.
        uint8_t cookies[2][COOKIE_SIZE];
        uint8_t peer_fingerprint[TW_DTLS_FINGERPRINT_SIZE];
    };
};

SSL_CTX *tw_dtls_context_create(const SSL_METHOD *method, const char *ciphers);
tw_dtls *tw_dtls_create(SSL_CTX *context);
void tw_dtls_shake_hands(tw_dtls *dtls);
