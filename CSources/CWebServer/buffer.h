#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes that grow as needed. All zeros is an empty buffer.
typedef struct {
    uint8_t *bytes;
    size_t length;
    size_t capacity;
} buffer;

// False if memory has run out.
bool buffer_append(buffer *buffer, const void *bytes, size_t length);
// Keeps a small buffer's memory, so that steady traffic allocates nothing.
void buffer_remove_first(buffer *buffer, size_t length);
void buffer_free(buffer *buffer);
