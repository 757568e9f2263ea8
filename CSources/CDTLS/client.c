#include "connection.h"

#include <string.h>

static SSL_CTX *context;

static unsigned give_key(SSL *ssl, const char *hint, char *identity, unsigned identity_capacity, uint8_t *key,
                         unsigned key_capacity) {
    (void)hint;
    const tw_dtls *dtls = SSL_get_app_data(ssl);
    if (identity_capacity < LONGEST_IDENTITY || key_capacity < dtls->client.key_length) return 0;
    memcpy(identity, dtls->client.identity, LONGEST_IDENTITY);
    memcpy(key, dtls->client.key, dtls->client.key_length);
    return (unsigned)dtls->client.key_length;
}

static void create_context(void) {
    context = tw_dtls_context_create(DTLS_client_method(), PSK_CIPHER);
    if (context != NULL) SSL_CTX_set_psk_client_callback(context, give_key);
}

tw_dtls *tw_dtls_connect(const char *identity, const uint8_t *key, size_t key_length) {
    static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
    if (strlen(identity) >= LONGEST_IDENTITY || key_length > TW_DTLS_LONGEST_KEY) return NULL;
    if (!CRYPTO_THREAD_run_once(&once, create_context) || context == NULL) return NULL;
    tw_dtls *dtls = tw_dtls_create(context);
    if (dtls == NULL) return NULL;
    memcpy(dtls->client.identity, identity, strlen(identity) + 1);
    memcpy(dtls->client.key, key, key_length);
    dtls->client.key_length = key_length;
    SSL_set_connect_state(dtls->ssl);
    tw_dtls_shake_hands(dtls);
    return dtls;
}
