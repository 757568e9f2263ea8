// The files of Sources/Web, built into the program.
#pragma once

#include <stddef.h>

// NULL if there is no such file.
const unsigned char *asset_named(const char *name, size_t *length);
