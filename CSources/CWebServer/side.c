// Moves a connection between the front's thread and the back's. Neither ever waits for the other.
#include <stdatomic.h>
#include <stdlib.h>

#include "connection.h"

static void arrive(tw_web_side *side, tw_web_connection *connection) {
    connection->side = side;
    connection->is_leaving = connection->stays = false;
    if (!is_at_back(connection)) {
        connection->owner = connection->front_owner;
        if (connection->phase == PHASE_DEAD) {
            connection->server->connection_count--;
            connection_free(connection);
            return;
        }
        TAILQ_INSERT_TAIL(&connection->server->connections, connection, among_all);
    } else {
        connection->owner = side->callbacks.opened(side->context, connection, (struct sockaddr *)&connection->peer,
                                                   (struct sockaddr *)&connection->local);
    }
    // Tells libev that the number may be another socket's than when this loop last saw it.
    ev_io_set(&connection->reader, connection->socket, EV_READ);
    ev_io_set(&connection->writer, connection->socket, EV_WRITE);
    http_continue(connection);
    connection_resume_input(connection);
}

// One to a turn, so that a frame waits for no more than one.
static void on_arrival(struct ev_loop *loop, ev_async *bell, [[maybe_unused]] int events) {
    tw_web_side *side = bell->data;
    if (!side->oldest_first) {
        for (tw_web_connection *next = atomic_exchange(&side->newest_first, NULL); next;) {
            tw_web_connection *connection = next;
            next = connection->next_arrival;
            connection->next_arrival = side->oldest_first;
            side->oldest_first = connection;
        }
    }
    tw_web_connection *connection = side->oldest_first;
    if (!connection) return;
    side->oldest_first = connection->next_arrival;
    if (side->oldest_first || atomic_load(&side->newest_first)) ev_async_send(loop, bell);
    arrive(side, connection);
}

void side_prepare(tw_web_side *side, struct ev_loop *loop, tw_web_callbacks callbacks, void *context) {
    *side = (tw_web_side){.loop = loop, .callbacks = callbacks, .context = context};
    ev_async_init(&side->bell, on_arrival);
    ev_set_priority(&side->bell, EV_MINPRI);
    side->bell.data = side;
    ev_async_start(loop, &side->bell);
}

tw_web_side *tw_web_back_create(struct ev_loop *loop, tw_web_callbacks callbacks, void *context) {
    tw_web_side *side = malloc(sizeof *side);
    if (side) side_prepare(side, loop, callbacks, context);
    return side;
}

void side_leave(tw_web_connection *connection) {
    struct ev_loop *loop = connection->side->loop;
    connection->is_leaving = true;
    // libev takes a socket out of its epoll set only once it gets an event that nobody wants. Input that the
    // other thread reads first would wake this one without ever being such an event, but room to write is.
    ev_io_stop(loop, &connection->reader);
    ev_io_start(loop, &connection->writer);
    ev_timer_stop(loop, &connection->resume);
    run_next_turn(loop, &connection->resume);
}

void side_hand_over(tw_web_connection *connection) {
    tw_web_server *server = connection->server;
    tw_web_side *other = is_at_back(connection) ? &server->front : server->back;
    connection_stop_watching(connection);
    if (is_at_back(connection)) {
        connection->side->callbacks.closed(connection->owner);
    } else {
        TAILQ_REMOVE(&server->connections, connection, among_all);
    }
    connection->next_arrival = atomic_load(&other->newest_first);
    while (!atomic_compare_exchange_weak(&other->newest_first, &connection->next_arrival, connection)) {}
    ev_async_send(other->loop, &other->bell);
}

void tw_web_stay(tw_web_connection *connection) { connection->stays = true; }
