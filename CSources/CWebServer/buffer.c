#include "buffer.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 1024, LARGEST_KEPT = 16 * 1024 };

bool buffer_append(buffer *buffer, const void *bytes, size_t length) {
    if (length == 0) return true;
    size_t needed = buffer->length + length;
    if (needed > buffer->capacity) {
        size_t capacity = needed + needed / 2 + SMALLEST;
        uint8_t *grown = realloc(buffer->bytes, capacity);
        if (!grown) return false;
        buffer->bytes = grown;
        buffer->capacity = capacity;
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length = needed;
    return true;
}

void buffer_remove_first(buffer *buffer, size_t length) {
    buffer->length -= length;
    if (buffer->length > 0) {
        memmove(buffer->bytes, buffer->bytes + length, buffer->length);
    } else if (buffer->capacity > LARGEST_KEPT) {
        buffer_free(buffer);
    }
}

void buffer_free(buffer *buffer) {
    free(buffer->bytes);
    memset(buffer, 0, sizeof *buffer);
}
