// Accepts connections, within what the process can hold.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "connection.h"

static const double PAUSE_SECONDS = 0.25;

// Gives up the stalest connection that nobody is waiting on, so that silent ones cannot lock a phone out.
static void make_room(tw_web_server *server) {
    tw_web_connection *connection = NULL;
    TAILQ_FOREACH(connection, &server->connections, among_all) {
        connection_phase phase = connection->phase;
        if (phase != PHASE_ANSWER && phase != PHASE_STREAM && phase != PHASE_SOCKET) {
            connection_drop(connection);
            return;
        }
    }
}

static void on_accept(struct ev_loop *loop, ev_io *listener, [[maybe_unused]] int events) {
    tw_web_server *server = listener->data;
    struct sockaddr_in6 peer;
    socklen_t length = sizeof peer;
    int socket = accept4(listener->fd, (struct sockaddr *)&peer, &length, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0) {
        connection_open(server, socket, &peer);
        if (server->connection_count > server->connection_limit) make_room(server);
    } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        // The listener stays readable, so watching it now would spin the loop.
        ev_io_stop(loop, listener);
        ev_timer_set(&server->listen_again, PAUSE_SECONDS, 0);
        ev_timer_start(loop, &server->listen_again);
    }
}

static void on_pause_over(struct ev_loop *loop, ev_timer *timer, [[maybe_unused]] int events) {
    tw_web_server *server = timer->data;
    ev_io_start(loop, &server->listener);
}

// Half of the descriptors stay free for relays, commands and the database.
static size_t affordable_connections(void) {
    struct rlimit descriptors;
    bool is_scarce =
        getrlimit(RLIMIT_NOFILE, &descriptors) == 0 && descriptors.rlim_cur / 2 < TW_WEB_CONNECTION_LIMIT;
    return is_scarce ? descriptors.rlim_cur / 2 : TW_WEB_CONNECTION_LIMIT;
}

tw_web_server *tw_web_server_start(struct ev_loop *loop, int listener, const char *common_headers,
                             tw_web_callbacks callbacks, void *context, tw_web_side *back) {
    tw_web_server *server = malloc(sizeof *server);
    char *headers = strdup(common_headers);
    if (!server || !headers) {
        free(server);
        free(headers);
        return NULL;
    }
    *server = (tw_web_server){.back = back, .common_headers = headers, .connection_limit = affordable_connections()};
    side_prepare(&server->front, loop, callbacks, context);
    TAILQ_INIT(&server->connections);
    handshake_prepare(server);
    ev_init(&server->listen_again, on_pause_over);
    ev_io_init(&server->listener, on_accept, listener, EV_READ);
    ev_set_priority(&server->listener, EV_MINPRI);
    server->listener.data = server->listen_again.data = server;
    ev_io_start(loop, &server->listener);
    return server;
}
