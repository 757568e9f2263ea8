#pragma once

#include "tw_dtls.h"

#include <openssl/ssl.h>

enum { COOKIE_SIZE = 32, LONGEST_IDENTITY = 64 };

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
    };
};

SSL_CTX *tw_dtls_context_create(const SSL_METHOD *method);
tw_dtls *tw_dtls_create(SSL_CTX *context);
void tw_dtls_shake_hands(tw_dtls *dtls);
