// Moves one connection's bytes, and ends it.
#include "connection.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { STEPS_PER_TURN = 8, LINGER_SECONDS = 2, KERNEL_BACKLOG = 64 * 1024, LONGEST_KERNEL_TICK_MS = 10 };

enum { SLICE = 8 * 1024 };
static const double SLICE_INTERVAL = 0.001;

static void send_output(tw_web_connection *connection, bool has_turn);

static bool has_buffered_input(const tw_web_connection *connection) {
    return connection->input_start < connection->input_end ||
           (connection->tls && SSL_has_pending(connection->tls));
}

// A pipelined request waits until the last answer has left, which bounds the output.
static bool takes_input(const tw_web_connection *connection) {
    return connection->phase == PHASE_SOCKET || connection->phase == PHASE_STREAM ||
           (connection->phase == PHASE_REQUEST && connection->output.length == 0);
}

void connection_resume_input(tw_web_connection *connection) {
    if (!takes_input(connection)) return;
    ev_io_start(connection->side->loop, &connection->reader);
    if (has_buffered_input(connection)) run_next_turn(connection->side->loop, &connection->resume);
}

// After a read or write that moved nothing: drops the connection unless it merely has to wait.
static void check_failure(tw_web_connection *connection, int result) {
    int cause = connection->tls ? SSL_get_error(connection->tls, result) : 0;
    bool waits = connection->tls ? cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_WANT_WRITE
                                 : result < 0 && errno == EAGAIN;
    if (!waits) connection_drop(connection);
}

static bool fill_input(tw_web_connection *connection) {
    int count = connection->tls ? SSL_read(connection->tls, connection->input, sizeof connection->input)
                                : (int)read(connection->socket, connection->input, sizeof connection->input);
    if (count > 0) {
        connection->input_start = 0;
        connection->input_end = (size_t)count;
        return true;
    }
    check_failure(connection, count);
    return false;
}

static void serve(tw_web_connection *connection) {
    for (int steps = 0; steps < STEPS_PER_TURN && takes_input(connection); steps++) {
        if (connection->input_start == connection->input_end && !fill_input(connection)) return;
        if (connection->phase == PHASE_SOCKET) {
            websocket_consume(connection);
        } else if (connection->phase == PHASE_REQUEST) {
            http_consume(connection);
        } else {
            connection->input_start = connection->input_end;
        }
        // The kernel announces whatever it still holds, so there is no need to read until it runs dry.
        if (!has_buffered_input(connection)) return;
    }
    if (takes_input(connection)) {
        connection_resume_input(connection);
    } else if (connection->phase != PHASE_LINGER) {
        ev_io_stop(connection->side->loop, &connection->reader);
    }
}

// Only the kernel knows how long input has waited: a process cannot tell that it was stopped or frozen.
static double age_of_input(int socket) {
    struct tcp_info info = {0};
    socklen_t length = sizeof info;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &length);
    // The last data of a peer that has left is its goodbye. Its request may be as old as our last word.
    uint32_t age = info.tcpi_state == TCP_ESTABLISHED ? info.tcpi_last_data_recv : info.tcpi_last_data_sent;
    return age > LONGEST_KERNEL_TICK_MS ? (age - LONGEST_KERNEL_TICK_MS) / 1000.0 : 0;
}

double tw_web_request_age(const tw_web_connection *connection) {
    return connection->handshake_delay + age_of_input(connection->socket);
}

static void on_readable([[maybe_unused]] struct ev_loop *loop, ev_io *reader, [[maybe_unused]] int events) {
    tw_web_connection *connection = reader->data;
    if (connection->phase == PHASE_HANDSHAKE) {
        connection->handshake_delay += age_of_input(connection->socket);
        handshake_enqueue(connection);
    } else if (connection->phase == PHASE_LINGER) {
        ssize_t count = read(connection->socket, connection->input, sizeof connection->input);
        if (count == 0 || (count < 0 && errno != EAGAIN)) connection_drop(connection);
    } else {
        serve(connection);
    }
}

static void on_writable([[maybe_unused]] struct ev_loop *loop, ev_io *writer, [[maybe_unused]] int events) {
    tw_web_connection *connection = writer->data;
    if (connection->phase == PHASE_HANDSHAKE) {
        handshake_enqueue(connection);
    } else if (!connection->is_leaving) {
        connection_flush(connection);
        connection_resume_input(connection);
    }
}

void connection_free(tw_web_connection *connection) {
    connection->side->callbacks.closed(connection->owner);
    websocket_free(connection->websocket);
    http_free(connection->http);
    SSL_free(connection->tls);
    buffer_free(&connection->output);
    free(connection);
}

static void on_resume([[maybe_unused]] struct ev_loop *loop, ev_timer *timer, [[maybe_unused]] int events) {
    tw_web_connection *connection = timer->data;
    if (connection->phase == PHASE_DEAD && !is_at_back(connection)) {
        connection_free(connection);
    } else if (connection->phase == PHASE_DEAD || connection->is_leaving) {
        side_hand_over(connection);
    } else {
        serve(connection);
    }
}

static void on_slice([[maybe_unused]] struct ev_loop *loop, ev_timer *timer, [[maybe_unused]] int events) {
    send_output(timer->data, true);
    connection_resume_input(timer->data);
}

static void on_deadline([[maybe_unused]] struct ev_loop *loop, ev_timer *timer, [[maybe_unused]] int events) {
    connection_drop(timer->data);
}

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

void connection_open(tw_web_server *server, int socket, const struct sockaddr_in6 *peer) {
    tw_web_side *front = &server->front;
    tw_web_connection *connection = calloc(1, sizeof *connection);
    socklen_t length = sizeof connection->local;
    if (connection && getsockname(socket, (struct sockaddr *)&connection->local, &length) == 0) {
        connection->peer = *peer;
        connection->owner = connection->front_owner = front->callbacks.opened(
            front->context, connection, (const struct sockaddr *)peer, (struct sockaddr *)&connection->local);
    }
    if (!connection || !connection->owner) {
        free(connection);
        close(socket);
        return;
    }
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, TW_WEB_STALL_TIME * 1000);
    set_option(socket, SOL_SOCKET, SO_SNDBUF, KERNEL_BACKLOG);
    connection->server = server;
    connection->side = front;
    connection->socket = socket;
    ev_io_init(&connection->reader, on_readable, socket, EV_READ);
    ev_io_init(&connection->writer, on_writable, socket, EV_WRITE);
    ev_init(&connection->deadline, on_deadline);
    ev_init(&connection->resume, on_resume);
    ev_init(&connection->slice, on_slice);
    connection->reader.data = connection->writer.data = connection->slice.data = connection;
    connection->deadline.data = connection->resume.data = connection;
    TAILQ_INSERT_TAIL(&server->connections, connection, among_all);
    server->connection_count++;
    ev_io_start(server->front.loop, &connection->reader);
    connection_set_deadline(connection, TW_WEB_HANDSHAKE_TIME);
}

void connection_await_request(tw_web_connection *connection) {
    if (connection->phase == PHASE_DEAD) return;
    connection->phase = PHASE_REQUEST;
    if (!is_at_back(connection)) {
        TAILQ_REMOVE(&connection->server->connections, connection, among_all);
        TAILQ_INSERT_TAIL(&connection->server->connections, connection, among_all);
    }
    connection_set_deadline(connection, TW_WEB_IDLE_TIME);
    connection_resume_input(connection);
}

void connection_set_deadline(tw_web_connection *connection, double seconds) {
    if (connection->phase == PHASE_DEAD) return;
    connection->deadline.repeat = seconds;
    ev_timer_again(connection->side->loop, &connection->deadline);
}

void connection_queue(tw_web_connection *connection, const void *bytes, size_t length) {
    if (connection->phase >= PHASE_LINGER) return;
    if (!buffer_append(&connection->output, bytes, length)) connection_drop(connection);
}

static void linger(tw_web_connection *connection) {
    if (connection->tls) SSL_shutdown(connection->tls);
    ERR_clear_error();
    shutdown(connection->socket, SHUT_WR);
    connection->phase = PHASE_LINGER;
    ev_io_start(connection->side->loop, &connection->reader);
    connection_set_deadline(connection, LINGER_SECONDS);
}

// The back sends long output a slice at a time and sleeps between, so that neither a frame nor the program that
// reads its events waits for all of it. Output past the limit cannot wait, or our own pace would end the stream.
static bool awaits_slice(tw_web_connection *connection) {
    size_t length = connection->output.length;
    if (!is_at_back(connection) || length <= SLICE || length > TW_WEB_BACKLOG_LIMIT) return false;
    tw_web_side *side = connection->side;
    ev_io_stop(side->loop, &connection->writer);
    if (ev_is_active(&connection->slice) || ev_is_pending(&connection->slice)) return true;
    // The loop's own time follows the wall clock, which can jump.
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    side->next_slice = MAX(side->next_slice, now) + SLICE_INTERVAL;
    ev_timer_set(&connection->slice, side->next_slice - now, 0);
    ev_timer_start(side->loop, &connection->slice);
    return true;
}

void connection_flush(tw_web_connection *connection) { send_output(connection, false); }

static void send_output(tw_web_connection *connection, bool has_turn) {
    buffer *output = &connection->output;
    for (; connection->phase != PHASE_DEAD && output->length > 0; has_turn = false) {
        if (!has_turn && awaits_slice(connection)) return;
        size_t length = is_at_back(connection) ? MIN(output->length, SLICE) : output->length;
        int count = connection->tls ? SSL_write(connection->tls, output->bytes, (int)length)
                                    : (int)send(connection->socket, output->bytes, length, MSG_NOSIGNAL);
        if (count <= 0) {
            check_failure(connection, count);
            break;
        }
        buffer_remove_first(output, (size_t)count);
    }
    bool is_endless = connection->phase == PHASE_STREAM || connection->phase == PHASE_SOCKET;
    if (is_endless && output->length > TW_WEB_BACKLOG_LIMIT) connection_drop(connection);
    if (connection->phase == PHASE_DEAD) return;
    if (output->length > 0) {
        ev_io_start(connection->side->loop, &connection->writer);
        return;
    }
    ev_io_stop(connection->side->loop, &connection->writer);
    if (connection->phase == PHASE_CLOSING) linger(connection);
}

void tw_web_close(tw_web_connection *connection) {
    if (connection->phase == PHASE_SOCKET) websocket_queue_close(connection);
    if (connection->phase >= PHASE_CLOSING) return;
    connection->phase = PHASE_CLOSING;
    connection_set_deadline(connection, TW_WEB_STALL_TIME);
    connection_flush(connection);
}

void connection_stop_watching(tw_web_connection *connection) {
    struct ev_loop *loop = connection->side->loop;
    ev_io_stop(loop, &connection->reader);
    ev_io_stop(loop, &connection->writer);
    ev_timer_stop(loop, &connection->deadline);
    ev_timer_stop(loop, &connection->slice);
}

void connection_drop(tw_web_connection *connection) {
    if (connection->phase == PHASE_DEAD) return;
    tw_web_server *server = connection->server;
    connection->phase = PHASE_DEAD;
    // SSL_get_error needs an empty error queue. Emptying it after each failure spares the frames' path.
    ERR_clear_error();
    if (!is_at_back(connection)) {
        handshake_dequeue(connection);
        TAILQ_REMOVE(&server->connections, connection, among_all);
        server->connection_count--;
    }
    connection_stop_watching(connection);
    close(connection->socket);
    run_next_turn(connection->side->loop, &connection->resume);
}
