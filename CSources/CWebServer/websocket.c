// WebSocket, on wslay. Its event layer checks what arrives and answers pings and closes. That layer
// allocates for each message that it sends or collects, so ours are collected here and leave through its
// frame layer. Both layers write whole frames to the connection's output, and so never interleave.
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wslay/wslay.h>

#include "connection.h"

enum { KEY_LENGTH = 24, SWITCHING_PROTOCOLS = 101 };

struct websocket {
    wslay_event_context_ptr incoming;
    wslay_frame_context_ptr outgoing;
    bool is_in_data_frame;
    size_t length;
    uint8_t message[TW_WEB_MESSAGE_LIMIT];
};

static ssize_t take_input(wslay_event_context_ptr incoming, uint8_t *bytes, size_t capacity,
                          [[maybe_unused]] int flags, void *context) {
    tw_web_connection *connection = context;
    size_t length = connection->input_end - connection->input_start;
    if (length == 0) {
        wslay_event_set_error(incoming, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    if (length > capacity) length = capacity;
    memcpy(bytes, connection->input + connection->input_start, length);
    connection->input_start += length;
    return (ssize_t)length;
}

static ssize_t put_output(const uint8_t *bytes, size_t length, [[maybe_unused]] int flags, void *context) {
    connection_queue(context, bytes, length);
    return (ssize_t)length;
}

static ssize_t put_control_output([[maybe_unused]] wslay_event_context_ptr incoming, const uint8_t *bytes,
                                  size_t length, int flags, void *context) {
    return put_output(bytes, length, flags, context);
}

static void refuse(struct websocket *websocket, uint16_t status) {
    websocket->is_in_data_frame = false;
    wslay_event_queue_close(websocket->incoming, status, NULL, 0);
    wslay_event_shutdown_read(websocket->incoming);
}

static void on_frame_start([[maybe_unused]] wslay_event_context_ptr incoming,
                           const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    struct websocket *websocket = ((tw_web_connection *)context)->websocket;
    websocket->is_in_data_frame = !wslay_is_ctrl_frame(frame->opcode);
    if (frame->opcode == WSLAY_TEXT_FRAME) {
        refuse(websocket, WSLAY_CODE_UNSUPPORTED_DATA);
    } else if (websocket->is_in_data_frame && frame->payload_length > TW_WEB_MESSAGE_LIMIT - websocket->length) {
        refuse(websocket, WSLAY_CODE_MESSAGE_TOO_BIG);
    }
}

static void on_chunk([[maybe_unused]] wslay_event_context_ptr incoming,
                     const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *context) {
    struct websocket *websocket = ((tw_web_connection *)context)->websocket;
    if (!websocket->is_in_data_frame) return;
    memcpy(websocket->message + websocket->length, chunk->data, chunk->data_length);
    websocket->length += chunk->data_length;
}

static void on_message([[maybe_unused]] wslay_event_context_ptr incoming,
                       [[maybe_unused]] const struct wslay_event_on_msg_recv_arg *message, void *context) {
    tw_web_connection *connection = context;
    struct websocket *websocket = connection->websocket;
    if (!websocket->is_in_data_frame) return;
    if (connection->phase == PHASE_SOCKET) {
        connection->side->callbacks.message(connection->owner, websocket->message, websocket->length);
    }
    websocket->length = 0;
}

static bool prepare(tw_web_connection *connection) {
    static const struct wslay_event_callbacks incoming = {.recv_callback = take_input,
                                                          .send_callback = put_control_output,
                                                          .on_frame_recv_start_callback = on_frame_start,
                                                          .on_frame_recv_chunk_callback = on_chunk,
                                                          .on_msg_recv_callback = on_message};
    static const struct wslay_frame_callbacks outgoing = {.send_callback = put_output};
    struct websocket *websocket = connection->websocket = calloc(1, sizeof *websocket);
    if (!websocket || wslay_frame_context_init(&websocket->outgoing, &outgoing, connection) != 0) {
        return false;
    }
    wslay_event_context_ptr made = NULL;
    if (wslay_event_context_server_init(&made, &incoming, connection) != 0) return false;
    wslay_event_config_set_no_buffering(made, 1);
    websocket->incoming = made;
    return true;
}

bool tw_web_start_socket(tw_web_connection *connection, const char *headers) {
    const char *protocol = tw_web_header(connection, "Upgrade");
    const char *version = tw_web_header(connection, "Sec-WebSocket-Version");
    const char *key = tw_web_header(connection, "Sec-WebSocket-Key");
    if (connection->phase != PHASE_ANSWER || !http_asks_for_upgrade(connection) || !protocol ||
        strcasecmp(protocol, "websocket") != 0 || !version || strcmp(version, "13") != 0 || !key ||
        strlen(key) != KEY_LENGTH) {
        return false;
    }
    // RFC 6455, section 4.2.2.
    char text[128];
    uint8_t digest[SHA_DIGEST_LENGTH];
    uint8_t proof[2 * SHA_DIGEST_LENGTH];
    int length = snprintf(text, sizeof text, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    if (!SHA1((const uint8_t *)text, (size_t)length, digest) || !prepare(connection)) {
        connection_drop(connection);
        return false;
    }
    EVP_EncodeBlock(proof, digest, sizeof digest);
    (void)snprintf(text, sizeof text,
                   "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n",
                   (const char *)proof);
    connection->phase = PHASE_SOCKET;
    http_queue_head(connection, SWITCHING_PROTOCOLS, headers, text);
    connection_flush(connection);
    return true;
}

void websocket_consume(tw_web_connection *connection) {
    wslay_event_context_ptr incoming = connection->websocket->incoming;
    if (wslay_event_recv(incoming) != 0 || !wslay_event_want_read(incoming)) {
        tw_web_close(connection);
        return;
    }
    if (wslay_event_want_write(incoming)) wslay_event_send(incoming);
    connection_flush(connection);
}

static void queue_message(tw_web_connection *connection, uint8_t opcode, const uint8_t *bytes, size_t length) {
    if (connection->phase != PHASE_SOCKET) return;
    struct wslay_frame_iocb frame = {
        .fin = 1, .opcode = opcode, .payload_length = length, .data = bytes, .data_length = length};
    wslay_frame_send(connection->websocket->outgoing, &frame);
}

void tw_web_reply(tw_web_connection *connection, const uint8_t *bytes, size_t length) {
    queue_message(connection, WSLAY_BINARY_FRAME, bytes, length);
}

void websocket_queue_text(tw_web_connection *connection, const uint8_t *text, size_t length) {
    queue_message(connection, WSLAY_TEXT_FRAME, text, length);
}

// If wslay has queued a close of its own, with the cause, that one is sent instead.
void websocket_queue_close(tw_web_connection *connection) {
    wslay_event_queue_close(connection->websocket->incoming, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
    wslay_event_send(connection->websocket->incoming);
}

void websocket_free(struct websocket *websocket) {
    if (!websocket) return;
    if (websocket->incoming) wslay_event_context_free(websocket->incoming);
    wslay_frame_context_free(websocket->outgoing);
    free(websocket);
}
