#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <time.h>

enum { BURST_PATIENCE_S = 60 };

static SSL *new_client(SSL_CTX *context, int socket) {
    SSL *ssl = SSL_new(context);
    if (ssl && SSL_set_fd(ssl, socket) == 1) return ssl;
    SSL_free(ssl);
    return NULL;
}

tls_client *tls_connect(int socket) {
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *ssl = new_client(context, socket);
    SSL_CTX_free(context);
    if (!ssl || SSL_connect(ssl) != 1) {
        SSL_free(ssl);
        return NULL;
    }
    SSL_set0_wbio(ssl, BIO_new(BIO_s_mem()));
    return (tls_client *)ssl;
}

void tls_free(tls_client *client) { SSL_free((SSL *)client); }

int tls_seal(tls_client *client, const void *plain, int length, void *sealed, int capacity) {
    SSL *ssl = (SSL *)client;
    if (SSL_write(ssl, plain, length) != length) return -EPROTO;
    if (BIO_pending(SSL_get_wbio(ssl)) > capacity) return -EMSGSIZE;
    return BIO_read(SSL_get_wbio(ssl), sealed, capacity);
}

int tls_read(tls_client *client, void *plain, int capacity) {
    ERR_clear_error();
    int length = SSL_read((SSL *)client, plain, capacity);
    if (length > 0) return length;
    return SSL_get_error((SSL *)client, length) == SSL_ERROR_WANT_READ ? -EAGAIN : 0;
}

int tls_shake_hands(const int *sockets, int count) {
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *clients[count];
    struct pollfd waits[count];
    for (int i = 0; i < count; i++) {
        fcntl(sockets[i], F_SETFL, O_NONBLOCK);
        clients[i] = new_client(context, sockets[i]);
        waits[i] = (struct pollfd){.fd = sockets[i], .events = POLLOUT};
    }

    int open = count, succeeded = 0;
    for (time_t end = time(NULL) + BURST_PATIENCE_S; open > 0 && time(NULL) < end;) {
        if (poll(waits, count, 1000) <= 0) continue;
        for (int i = 0; i < count; i++) {
            if (!waits[i].revents) continue;
            ERR_clear_error();
            int state = clients[i] ? SSL_get_error(clients[i], SSL_connect(clients[i])) : SSL_ERROR_SSL;
            if (state == SSL_ERROR_WANT_READ || state == SSL_ERROR_WANT_WRITE) {
                waits[i].events = state == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
                continue;
            }
            succeeded += state == SSL_ERROR_NONE;
            waits[i].fd = -1;
            open--;
        }
    }

    for (int i = 0; i < count; i++) SSL_free(clients[i]);
    SSL_CTX_free(context);
    return succeeded;
}
