#include "connection.h"

#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

struct tw_dtls_listener {
    SSL_CTX *context;
    tw_dtls_key_finder find_key;
    void *finder_context;
    // Reads every ClientHello, until one is accepted and takes it along.
    tw_dtls *listening;
    BIO_ADDR *unused_address;
    struct {
        uint8_t secret[32];
        uint64_t period;
    } cookie_key;
};

static unsigned look_up_key(SSL *ssl, const char *identity, uint8_t *key, unsigned capacity) {
    const tw_dtls_listener *listener = SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl));
    if (identity == NULL || capacity < TW_DTLS_LONGEST_KEY) return 0;
    return (unsigned)listener->find_key(listener->finder_context, identity, key);
}

static int give_cookie(SSL *ssl, uint8_t *cookie, unsigned *length) {
    const tw_dtls *dtls = SSL_get_app_data(ssl);
    memcpy(cookie, dtls->cookies[0], COOKIE_SIZE);
    *length = COOKIE_SIZE;
    return 1;
}

static int check_cookie(SSL *ssl, const uint8_t *cookie, unsigned length) {
    const tw_dtls *dtls = SSL_get_app_data(ssl);
    return length == COOKIE_SIZE && (CRYPTO_memcmp(cookie, dtls->cookies[0], COOKIE_SIZE) == 0 ||
                                     CRYPTO_memcmp(cookie, dtls->cookies[1], COOKIE_SIZE) == 0);
}

tw_dtls_listener *tw_dtls_listener_create(tw_dtls_key_finder find_key, void *context) {
    tw_dtls_listener *listener = calloc(1, sizeof *listener);
    if (listener == NULL) return NULL;
    listener->find_key = find_key;
    listener->finder_context = context;
    listener->context = tw_dtls_context_create(DTLS_server_method(), PSK_CIPHER);
    listener->unused_address = BIO_ADDR_new();
    if (listener->context == NULL || listener->unused_address == NULL ||
        RAND_bytes(listener->cookie_key.secret, sizeof listener->cookie_key.secret) != 1) {
        tw_dtls_listener_destroy(listener);
        return NULL;
    }
    SSL_CTX_set_app_data(listener->context, listener);
    SSL_CTX_set_psk_server_callback(listener->context, look_up_key);
    SSL_CTX_set_cookie_generate_cb(listener->context, give_cookie);
    SSL_CTX_set_cookie_verify_cb(listener->context, check_cookie);
    return listener;
}

void tw_dtls_listener_destroy(tw_dtls_listener *listener) {
    tw_dtls_destroy(listener->listening);
    BIO_ADDR_free(listener->unused_address);
    SSL_CTX_free(listener->context);
    free(listener);
}

static bool make_cookie(tw_dtls_listener *listener, tw_dtls_bytes peer, uint64_t period, uint8_t *cookie) {
    listener->cookie_key.period = period;
    return HMAC(EVP_sha256(), &listener->cookie_key, sizeof listener->cookie_key, peer.start, peer.length,
                cookie, NULL) != NULL;
}

bool tw_dtls_listen(tw_dtls_listener *listener, tw_dtls_bytes hello, tw_dtls_bytes peer, uint64_t period,
                    tw_dtls_bytes *reply) {
    *reply = (tw_dtls_bytes){0};
    if (listener->listening == NULL) listener->listening = tw_dtls_create(listener->context);
    tw_dtls *listening = listener->listening;
    if (listening == NULL) return false;
    listening->inbox = hello;
    bool passed = make_cookie(listener, peer, period, listening->cookies[0]) &&
                  make_cookie(listener, peer, period - 1, listening->cookies[1]) &&
                  DTLSv1_listen(listening->ssl, listener->unused_address) == 1;
    listening->inbox.length = 0;
    ERR_clear_error();
    *reply = tw_dtls_take(listening);
    return passed;
}

tw_dtls *tw_dtls_accept(tw_dtls_listener *listener) {
    tw_dtls *accepted = listener->listening;
    listener->listening = NULL;
    tw_dtls_shake_hands(accepted);
    return accepted;
}
