#include "connection.h"

#include <math.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>

enum { RETRANSMISSION_MICROSECONDS = 100000, MTU = 1232 };

static int read_inbox(BIO *bio, char *bytes, int capacity) {
    tw_dtls *dtls = BIO_get_data(bio);
    size_t length = dtls->inbox.length;
    dtls->inbox.length = 0;
    BIO_clear_retry_flags(bio);
    if (length == 0 || length > (size_t)capacity) {
        BIO_set_retry_read(bio);
        return -1;
    }
    memcpy(bytes, dtls->inbox.start, length);
    return (int)length;
}

// OpenSSL retransmits a flight a record at a time. Joined, it has one chance of being lost instead of three.
static int write_outbox(BIO *bio, const char *bytes, int length) {
    tw_dtls *dtls = BIO_get_data(bio);
    if ((size_t)length <= sizeof dtls->outbox - dtls->outbox_length) {
        memcpy(dtls->outbox + dtls->outbox_length, bytes, (size_t)length);
        dtls->outbox_length += (size_t)length;
    }
    return length;
}

static long control(BIO *bio, int command, long number, void *pointer) {
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static BIO_METHOD *mailboxes;

static void define_mailboxes(void) {
    mailboxes = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "mailboxes");
    if (mailboxes == NULL) return;
    BIO_meth_set_read(mailboxes, read_inbox);
    BIO_meth_set_write(mailboxes, write_outbox);
    BIO_meth_set_ctrl(mailboxes, control);
}

// The default doubles from one second, which makes a handshake on bad Wi-Fi take up to a minute.
static unsigned retransmission_delay(SSL *ssl, unsigned previous) {
    (void)ssl, (void)previous;
    return RETRANSMISSION_MICROSECONDS;
}

SSL_CTX *tw_dtls_context_create(const SSL_METHOD *method, const char *ciphers) {
    static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
    SSL_CTX *context = SSL_CTX_new(method);
    if (context == NULL || !CRYPTO_THREAD_run_once(&once, define_mailboxes) || mailboxes == NULL ||
        !SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) ||
        !SSL_CTX_set_max_proto_version(context, DTLS1_2_VERSION) ||
        !SSL_CTX_set_cipher_list(context, ciphers) || !SSL_CTX_set1_groups_list(context, "X25519:P-256")) {
        SSL_CTX_free(context);
        ERR_clear_error();
        return NULL;
    }
    // Without resumption, every connection has its key looked up, so none gets past a revocation.
    SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    // This also caps what is set aside for a fragmented handshake message.
    SSL_CTX_set_max_cert_list(context, TW_DTLS_LONGEST_DATAGRAM);
    return context;
}

tw_dtls *tw_dtls_create(SSL_CTX *context) {
    tw_dtls *dtls = calloc(1, sizeof *dtls);
    if (dtls == NULL) return NULL;
    dtls->ssl = SSL_new(context);
    BIO *bio = dtls->ssl == NULL ? NULL : BIO_new(mailboxes);
    if (bio == NULL) {
        tw_dtls_destroy(dtls);
        ERR_clear_error();
        return NULL;
    }
    BIO_set_data(bio, dtls);
    BIO_set_init(bio, 1);
    SSL_set_bio(dtls->ssl, bio, bio);
    SSL_set_app_data(dtls->ssl, dtls);
    SSL_set_mtu(dtls->ssl, MTU);
    DTLS_set_timer_cb(dtls->ssl, retransmission_delay);
    return dtls;
}

void tw_dtls_destroy(tw_dtls *dtls) {
    if (dtls == NULL) return;
    SSL_free(dtls->ssl);
    OPENSSL_cleanse(dtls, sizeof *dtls);
    free(dtls);
}

tw_dtls_state tw_dtls_get_state(const tw_dtls *dtls) { return dtls->state; }

const char *tw_dtls_identity(const tw_dtls *dtls) { return SSL_get_psk_identity(dtls->ssl); }

// The thread's error queue is shared with the web server, so every call here leaves it empty.
void tw_dtls_shake_hands(tw_dtls *dtls) {
    ERR_clear_error();
    int result = SSL_do_handshake(dtls->ssl);
    if (result == 1) {
        dtls->state = TW_DTLS_OPEN;
    } else if (SSL_get_error(dtls->ssl, result) != SSL_ERROR_WANT_READ) {
        int reason = ERR_GET_REASON(ERR_peek_error());
        bool refused = reason == SSL_R_PSK_IDENTITY_NOT_FOUND ||
                       reason == SSL_AD_REASON_OFFSET + SSL_AD_UNKNOWN_PSK_IDENTITY;
        dtls->state = refused ? TW_DTLS_REFUSED : TW_DTLS_CLOSED;
    }
    ERR_clear_error();
}

void tw_dtls_feed(tw_dtls *dtls, const void *datagram, size_t length) {
    dtls->inbox = (tw_dtls_bytes){datagram, length};
}

size_t tw_dtls_read(tw_dtls *dtls, void *message, size_t capacity) {
    if (dtls->state == TW_DTLS_HANDSHAKING) tw_dtls_shake_hands(dtls);
    if (dtls->state == TW_DTLS_OPEN && (dtls->inbox.length > 0 || SSL_has_pending(dtls->ssl))) {
        // This is also what sends the last flight again, if the client repeats its own.
        int length = SSL_read(dtls->ssl, message, (int)capacity);
        if (length > 0) return (size_t)length;
        if (!SSL_want_read(dtls->ssl)) dtls->state = TW_DTLS_CLOSED;
        ERR_clear_error();
    }
    dtls->inbox.length = 0;
    return 0;
}

void tw_dtls_write(tw_dtls *dtls, const void *message, size_t length) {
    if (dtls->state != TW_DTLS_OPEN || SSL_write(dtls->ssl, message, (int)length) > 0) return;
    dtls->state = TW_DTLS_CLOSED;
    ERR_clear_error();
}

void tw_dtls_close(tw_dtls *dtls) {
    if (dtls->state == TW_DTLS_OPEN) SSL_shutdown(dtls->ssl);
    dtls->state = TW_DTLS_CLOSED;
    ERR_clear_error();
}

double tw_dtls_timeout(tw_dtls *dtls) {
    struct timeval left;
    if (dtls->state != TW_DTLS_HANDSHAKING || DTLSv1_get_timeout(dtls->ssl, &left) != 1) return INFINITY;
    return (double)left.tv_sec + (double)left.tv_usec / 1e6;
}

void tw_dtls_retransmit(tw_dtls *dtls) {
    if (dtls->state != TW_DTLS_HANDSHAKING || DTLSv1_handle_timeout(dtls->ssl) >= 0) return;
    dtls->state = TW_DTLS_CLOSED;
    ERR_clear_error();
}

tw_dtls_bytes tw_dtls_take(tw_dtls *dtls) {
    tw_dtls_bytes datagram = {dtls->outbox, dtls->outbox_length};
    dtls->outbox_length = 0;
    return datagram;
}
