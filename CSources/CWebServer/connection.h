// What the parts of the web server share.
#pragma once

#include <ev.h>
#include <netinet/in.h>
#include <openssl/ssl.h>
#include <sys/queue.h>

#include "buffer.h"
#include "tw_web.h"

typedef enum {
    PHASE_HANDSHAKE,
    PHASE_REQUEST,
    // A request was delivered, and has no answer yet.
    PHASE_ANSWER,
    PHASE_STREAM,
    PHASE_SOCKET,
    // Sending what is left.
    PHASE_CLOSING,
    // Discarding input, since closing on unread bytes would reset the connection and lose the last answer.
    PHASE_LINGER,
    // Waiting for the next loop turn to be freed, so that no caller is left with a dangling pointer.
    PHASE_DEAD,
} connection_phase;

struct tw_web_side {
    struct ev_loop *loop;
    tw_web_callbacks callbacks;
    void *context;
    // Connections on their way here. The other thread touches only the bell and the first list.
    ev_async bell;
    _Atomic(tw_web_connection *) newest_first;
    tw_web_connection *oldest_first;
    // When the next slice of a long output may be sent.
    double next_slice;
};

// The back reads only what never changes: `front`'s address, `back` and `common_headers`.
struct tw_web_server {
    tw_web_side front;
    tw_web_side *back;
    char *common_headers;
    SSL_CTX *tls;
    // Certificates of the same key that come before the context's own, the oldest first. May be NULL.
    STACK_OF(X509) *earlier;
    ev_io listener;
    ev_timer listen_again;
    ev_timer handshake_turn;
    // Those at the front. The one that has gone longest without a request comes first.
    TAILQ_HEAD(, tw_web_connection) connections;
    TAILQ_HEAD(, tw_web_connection) handshakes;
    size_t connection_count;
    size_t connection_limit;
};

struct tw_web_connection {
    tw_web_server *server;
    tw_web_side *side;
    void *owner;
    void *front_owner;
    bool is_leaving;
    bool stays;
    tw_web_connection *next_arrival;
    connection_phase phase;
    int socket;
    // NULL for plain HTTP.
    SSL *tls;
    struct websocket *websocket;
    struct http *http;
    buffer output;
    ev_io reader;
    ev_io writer;
    ev_timer deadline;
    // Comes back to input that the kernel no longer holds, and so will not announce.
    ev_timer resume;
    ev_timer slice;
    struct sockaddr_in6 peer;
    struct sockaddr_in6 local;
    TAILQ_ENTRY(tw_web_connection) among_all;
    TAILQ_ENTRY(tw_web_connection) among_handshakes;
    bool awaits_handshake_turn;
    double handshake_time_left;
    // How long its handshake waited for the host to read it, in seconds. 0 after the first request.
    double handshake_delay;
    unsigned tls_messages;
    size_t input_start;
    size_t input_end;
    uint8_t input[4096];
};

// Fires `timer` once the loop has looked at every descriptor again.
static inline void run_next_turn(struct ev_loop *loop, ev_timer *timer) {
    if (ev_is_active(timer) || ev_is_pending(timer)) return;
    ev_timer_set(timer, 0, 0);
    ev_timer_start(loop, timer);
}

static inline bool is_at_back(const tw_web_connection *connection) {
    return connection->side != &connection->server->front;
}

// side.c
void side_prepare(tw_web_side *side, struct ev_loop *loop, tw_web_callbacks callbacks, void *context);
// The connection goes to the other side in the next turn, when no caller holds it any more.
void side_leave(tw_web_connection *connection);
void side_hand_over(tw_web_connection *connection);

// connection.c
void connection_open(tw_web_server *server, int socket, const struct sockaddr_in6 *peer);
void connection_resume_input(tw_web_connection *connection);
// Goes on to read the next request.
void connection_await_request(tw_web_connection *connection);
// `seconds` from now the connection is dropped; never, if it is 0.
void connection_set_deadline(tw_web_connection *connection, double seconds);
void connection_queue(tw_web_connection *connection, const void *bytes, size_t length);
void connection_flush(tw_web_connection *connection);
void connection_stop_watching(tw_web_connection *connection);
void connection_drop(tw_web_connection *connection);
void connection_free(tw_web_connection *connection);

// handshake.c
void handshake_prepare(tw_web_server *server);
void handshake_enqueue(tw_web_connection *connection);
void handshake_dequeue(tw_web_connection *connection);

// http.c and websocket.c. Each `consume` takes some of the connection's input.
void http_consume(tw_web_connection *connection);
// Delivers the request that the other side passed, or sends the answer that it gave.
void http_continue(tw_web_connection *connection);
void http_free(struct http *http);
bool http_asks_for_upgrade(const tw_web_connection *connection);
void http_queue_head(tw_web_connection *connection, int status, const char *headers, const char *more_headers);
void websocket_consume(tw_web_connection *connection);
void websocket_free(struct websocket *websocket);
void websocket_queue_text(tw_web_connection *connection, const uint8_t *text, size_t length);
void websocket_queue_close(tw_web_connection *connection);
